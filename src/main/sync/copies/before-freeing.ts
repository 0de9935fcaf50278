// The setting `copiesBeforeFreeing`: the library is one place, and second copies are the rest.

import { hasCode } from '../../../shared/errors.ts';
import type { Left, Unworded, Warning } from '../../../shared/plan.ts';
import type { Reason } from '../../../shared/reasons.ts';
import type { Action } from '../../db/action.ts';
import type { Context } from '../context.ts';
import { Refused } from '../failures.ts';
import type { SecondCopy } from '../second-copy.ts';

/** The copies that count and are here, and how many of them must hold an original. */
export interface Holders {
  copies: SecondCopy[];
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
  if (offloads.length === 0) return plan;
  const found = await findHolders(context);
  if ('copies' in found) {
    const copiesTo = found.copies.slice(0, found.needed).map(({ location }) => location);
    if (copiesTo.length > 0) for (const action of offloads) action.copiesTo = copiesTo;
    return plan;
  }
  const because: Reason = { code: 'kept-for-copies' };
  return {
    ...plan,
    actions: plan.actions.filter(({ kind }) => kind !== 'offload'),
    left: plan.left.concat(offloads.map(({ album, path }) => ({ album, path, kind: 'kept', because }))),
    warnings: [...plan.warnings, { kind: 'too-few-copies', because: found }],
  };
}

/** Copies a photo to as many second copies as must hold it. Refuses if too few are here. */
export async function copyFirst(context: Context, photoId: string): Promise<Holders> {
  const found = await findHolders(context);
  if (!('copies' in found)) throw new Refused('copy-unavailable', found);
  for (const { id } of found.copies.slice(0, found.needed))
    await context.copies.update(id, { photoIds: [photoId] }).catch(unlessAway);
  return found;
}

/** Refuses unless enough copies give the original back whole. One that has it damaged is given it again. */
export async function readBackFromCopies(
  context: Context,
  { copies, needed }: Holders,
  { photoId, sha256 }: { photoId: string; sha256: string },
): Promise<void> {
  async function isWholeIn(copy: SecondCopy): Promise<boolean> {
    if (await context.copies.readsBack(copy, sha256)) return true;
    await context.copies.update(copy.id, { photoIds: [photoId], thorough: true });
    return context.copies.readsBack(copy, sha256);
  }
  let whole = 0;
  let refusal: Refused | undefined;
  for (const copy of copies) {
    if (whole >= needed) return;
    const { location } = copy;
    const found = await isWholeIn(copy).catch(unlessAway);
    if (found === true) whole++;
    else if (found === false) refusal ??= new Refused('damaged', { code: 'copy-read-back-failed', location });
    else
      refusal ??= new Refused('copy-unavailable', {
        code: 'copy-failed',
        text: found.message,
        advice: found.advice,
      });
  }
  if (whole < needed) throw refusal;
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
  const copies = counting.flatMap(({ copy }) => copy ?? []);
  if (copies.length >= needed) return { copies, needed };
  if (counting.length < needed) return { code: 'too-few-copies', asked, places: counting.length + 1 };
  const away = counting.filter(({ copy }) => !copy).map(({ entry }) => entry);
  const onDisks = away.every(({ kind }) => kind === 'folder');
  return { code: 'copies-away', locations: away.map(({ location }) => location), onDisks };
}
