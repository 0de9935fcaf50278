// The setting `copiesBeforeFreeing`: the library is one place, and second copies are the rest.

import { AlbumenError, hasCode } from '../../../shared/errors.ts';
import type { Copy } from '../../../shared/photo.ts';
import type { Left, Unworded, Warning } from '../../../shared/plan.ts';
import type { Reason } from '../../../shared/reasons.ts';
import type { Place } from '../../../shared/status.ts';
import type { Action } from '../../db/action.ts';
import type { Context } from '../context.ts';
import { Refused, stale } from '../failures.ts';
import { leavingAlone } from '../plan/leave-alone.ts';
import type { SecondCopy } from '../second-copy.ts';
import { placesOf } from '../status/places.ts';
import type { Presence } from './copies.ts';

type Here = Presence & { copy: SecondCopy };

/** The copies that count and are here, and how many of them must hold an original. */
export interface Holders {
  copies: Here[];
  needed: number;
}

interface Planned {
  actions: Action[];
  left: Unworded<Left>[];
  warnings: Unworded<Warning>[];
}

/** Says of each offload where it first copies to. With too few copies here, the originals stay instead. */
export async function withCopying<Plan extends Planned>(context: Context, plan: Plan): Promise<Plan> {
  const offloads = plan.actions.filter(({ kind }) => kind === 'offload');
  // A mirror's file that gives way to an edit leaves the phone too.
  const leaving = new Set(
    plan.actions.filter(
      (action) => action.kind === 'offload' || (action.kind === 'download' && action.outdated),
    ),
  );
  if (leaving.size === 0) return plan;
  const found = await findHolders(context);
  if ('copies' in found) {
    const copiesTo = found.copies.slice(0, found.needed).map(({ copy }) => copy.location);
    if (copiesTo.length > 0) for (const action of offloads) action.copiesTo = copiesTo;
    return plan;
  }
  return {
    ...leavingAlone(plan, leaving, { code: 'kept-for-copies' }),
    warnings: [...plan.warnings, { kind: 'too-few-copies', because: found }],
  };
}

/** Copies a photo to as many second copies as must hold it. Refuses if too few are here. */
export async function copyFirst(context: Context, photoId: string): Promise<Holders> {
  const found = await findHolders(context);
  if (!('copies' in found)) throw new Refused('copy-unavailable', found);
  for (const { copy } of found.copies.slice(0, found.needed))
    await context.copies.update(copy.id, { photoIds: [photoId] }).catch(unlessAway);
  return found;
}

/**
 * Once the library's original has been read back: refuses unless enough places count. Of the second copies, only
 * those are asked about that give it back whole now. One that has it damaged is given it again.
 */
export async function requirePlaces(
  context: Context,
  { copies, needed }: Holders,
  original: Copy,
): Promise<void> {
  const { photo, version } = original;
  async function isWholeIn(copy: SecondCopy): Promise<boolean> {
    if (await context.copies.readsBack(copy, version.sha256)) return true;
    await context.copies.update(copy.id, { photoIds: [photo.id], thorough: true });
    return context.copies.readsBack(copy, version.sha256);
  }
  const whole: Here[] = [];
  let refusal: Refused | undefined;
  for (const here of copies) {
    if (whole.length >= needed) break;
    const { copy } = here;
    const { location } = copy;
    const found = await isWholeIn(copy).catch(unlessAway);
    if (found === true) whole.push(here);
    else if (found === false) refusal ??= new Refused('damaged', { code: 'copy-read-back-failed', location });
    else
      refusal ??= new Refused('copy-unavailable', {
        code: 'copy-failed',
        text: found.message,
        advice: found.advice,
      });
  }

  // People can write to an archive, so it is not one of the places asked for.
  const scope = { phones: [], verifiedAt: null, copies: whole, withoutArchives: true };
  const [places = []] = await placesOf(context, [original], scope);
  if (places.filter(({ counts }) => counts).length > needed) return;
  const lost = places.find(({ counts }) => !counts);
  throw lost ? refusalFor(context, lost) : refusal;
}

/** For a place that gave the original back a moment ago, and does not count now. */
function refusalFor({ library }: Context, { kind, state, location }: Place): AlbumenError {
  if (kind === 'copy') return new Refused('damaged', { code: 'copy-read-back-failed', location });
  if (state === 'trashed') return stale('copy-not-live');
  if (state === 'away')
    return new AlbumenError(
      'transient',
      'The library could not confirm that it has the original.',
      'Try again.',
    );
  return new Refused('damaged', {
    code: 'read-back-failed',
    advice: library.capabilities.mendByHand ?? null,
  });
}

function unlessAway(error: unknown): { message: string; advice: string } {
  if (hasCode(error, 'copy-unavailable')) return error;
  throw error;
}

async function findHolders({ copies: all, settings }: Context): Promise<Holders | Reason> {
  const asked = settings().copiesBeforeFreeing;
  const needed = asked - 1;
  if (needed === 0) return { copies: [], needed };
  const counting = (await all.presence()).filter(({ entry }) => entry.sameDiskAs === null);
  const copies = counting.filter((each): each is Here => each.copy !== null);
  if (copies.length >= needed) return { copies, needed };
  if (counting.length < needed) return { code: 'too-few-copies', asked, places: counting.length + 1 };
  const away = counting.filter(({ copy }) => !copy).map(({ entry }) => entry);
  const onDisks = away.every(({ kind }) => kind === 'folder');
  return { code: 'copies-away', locations: away.map(({ location }) => location), onDisks };
}
