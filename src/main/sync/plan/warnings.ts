import type { ProtectionRoom } from '../../../shared/library.ts';
import type { Copy } from '../../../shared/photo.ts';
import type { Left, PlannedAction, Unworded, Warning } from '../../../shared/plan.ts';
import { type Reason, type Some, someOf } from '../../../shared/reasons.ts';
import type { Action } from '../../db/action.ts';
import { isReadable } from '../catalogue.ts';
import { isLastCopy } from '../decisions/trash.ts';
import { inConflict } from '../decisions/versions.ts';
import { nameOf } from '../paths.ts';
import type { Lookup } from './lookup.ts';
import type { Classified } from './status.ts';

type Warnings = Unworded<Warning>[];

/** What a person should know, whatever the plan does. */
export function planWarnings(
  lookup: Lookup,
  classified: Classified[],
  { left, actions }: { left: Unworded<Left>[]; actions: readonly Pick<PlannedAction, 'kind' | 'path'>[] },
  awaiting: number,
): Warnings {
  const warnings: Warnings = [];
  const warn = (kind: Warning['kind'], because: Reason): void => void warnings.push({ kind, because });
  const namesOf = (files: Classified[]): Some => someOf(files.map(({ file }) => nameOf(file.path)));
  for (const {
    album: { path: album },
    unlisted: text,
  } of lookup.snapshots.phone.albums) {
    if (text !== null)
      warnings.push({ kind: 'unlisted', album, because: { code: 'album-unreadable', album, text } });
  }

  const previews = classified.filter(({ status }) => status.role === 'preview');
  // A restore looks for good bytes elsewhere, and says itself what came of that.
  const restored = new Set(actions.flatMap(({ kind, path }) => (kind === 'restore' ? path : [])));
  const lost = previews.filter(
    ({ file, status: { copy } }) => (!copy || !isReadable(copy)) && !restored.has(file.path),
  );
  const codeOf = ({ status: { copy } }: Classified): `originals-${'locked' | 'damaged' | 'lost'}` => {
    if (copy?.version.locked) return 'originals-locked';
    return copy?.version.damaged && copy.version.state !== 'purged' ? 'originals-damaged' : 'originals-lost';
  };
  for (const [code, files] of Map.groupBy(lost, codeOf)) warn('last-copy', { code, ...namesOf(files) });
  const lastCopies = new Set(lookup.library.inState('trashed').filter(({ version }) => isLastCopy(version)));
  for (const { copy } of previews.map(({ status }) => status)) {
    if (copy?.version.state === 'trashed') lastCopies.add(copy);
  }
  if (lastCopies.size > 0) {
    const names = someOf([...lastCopies].map(({ photo }) => photo.name));
    warn('last-copy', {
      code: 'last-copies-trashed',
      ...names,
      expiresAt: firstExpiry(lookup, [...lastCopies]),
    });
  }

  const { mendByHand, trash } = lookup.snapshots.capabilities;
  const damaged = classified.filter(
    ({ status }) => status.role === 'undecided' && status.copy?.version.damaged,
  );
  if (mendByHand && damaged.length > 0)
    warn('damaged', { code: 'copies-damaged', ...namesOf(damaged), advice: mendByHand });
  if (!trash) warn('no-trash', { code: 'no-trash' });
  if (awaiting > 0) warn('quarantine', { code: 'files-in-quarantine', count: awaiting });
  const conflicts = inConflict(lookup.library).length;
  if (conflicts > 0) warn('conflict', { code: 'conflicts', count: conflicts });
  if (left.some(({ because }) => because.code === 'no-ffmpeg')) warn('no-ffmpeg', { code: 'get-ffmpeg' });
  return warnings;
}

/** A library without pins purges even a last copy when it expires. */
function firstExpiry(lookup: Lookup, lastCopies: Copy[]): number | null {
  const first = lastCopies.reduce(
    (day, { version }) => Math.min(day, version.trash?.expiresAt ?? day),
    Infinity,
  );
  return lookup.snapshots.capabilities.pins || first === Infinity ? null : first;
}

/** Warns if the library's disk cannot take the copies that keep originals apart from `Albums/`. */
export function protectionWarnings({ free, pending }: ProtectionRoom, actions: Action[]): Warnings {
  const stored = actions.filter(({ kind }) => kind === 'upload').reduce((sum, { size }) => sum + size, 0);
  const takes = actions.reduce((sum, action) => sum + (action.takes ?? 0), 0);
  const reasons: Reason[] = [];
  if (pending > free) reasons.push({ code: 'no-room-to-protect', needed: pending, free });
  if (takes > 0 && stored + takes > free)
    reasons.push({ code: 'no-room-to-offload', needed: stored + takes, free });
  return reasons.map((because) => ({ kind: 'library-full', because }));
}

export function phoneAppWarnings(lookup: Lookup, actions: Action[]): Warnings {
  const { phoneApp } = lookup.snapshots.capabilities;
  const albums = new Set(actions.filter(({ kind }) => kind === 'offload').map(({ album }) => album));
  if (!phoneApp || albums.size === 0) return [];
  return [{ kind: 'phone-app', because: { code: 'phone-app', app: phoneApp, ...someOf([...albums]) } }];
}
