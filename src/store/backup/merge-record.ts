import { onlySha1Of } from '../../shared/photo.ts';
import { DAY, timeAgo } from '../core/clock.ts';
import { merge, without } from '../core/merge.ts';
import type { PhotoRecord, VersionRecord } from '../core/records.ts';
import { amend, setDamaged, setStored } from '../core/rules.ts';
import type { Records } from '../core/stores.ts';
import type { Outcome, Survey } from './target.ts';

/** How long a copy keeps a version that the library has purged. */
export const PURGE_DELAY = 30 * DAY;

/** Whose record counts for a photo that both have. */
export type Leader = 'source' | 'target';

export interface Merging {
  records: Records;
  leader: Leader;
  now: number;
}

export interface Merged {
  /** As the target has it now. */
  before: PhotoRecord | undefined;
  photo: PhotoRecord;
  /** Other photos, as they are once it has taken versions over from them. */
  donors: PhotoRecord[];
}

/** Whether the target has other bytes under this version's id. */
export function clashes(version: VersionRecord, held: VersionRecord): boolean {
  return held.sha256 !== version.sha256 && !onlySha1Of(version) && !onlySha1Of(held);
}

/** The record that the target is to have for a photo. Null if it cannot be had without losing something. */
export async function mergeRecord(
  merging: Merging,
  original: PhotoRecord,
  found: readonly (Survey['held'][number] | Outcome)[],
): Promise<Merged | null> {
  const { records, leader } = merging;
  const before = await records.photo(original.id);
  const owners = new Map<string, PhotoRecord>();
  const versions: VersionRecord[] = [];
  for (const { purgeSeenAt, ...version } of original.versions) {
    const isOwn = before?.versions.some(({ id }) => id === version.id);
    const owner = isOwn ? before : await records.photoOf(version.id);
    const held = owner?.versions.find(({ id }) => id === version.id);
    if (owner && !isOwn) owners.set(version.id, owner);
    if (held && clashes(version, held)) return null;
    versions.push(held ? await overHeld(merging, version, held) : version);
  }

  const incoming = { ...original, versions };
  let photo = leader === 'target' && before ? merge(before, incoming) : merge(incoming, before);
  const donors = new Map<string, PhotoRecord>();
  // A version that was separated belongs to one photo here and another there.
  for (const [id, owner] of owners) {
    const yields = owner.versionId !== id && (leader === 'source' || photo.versionId === id);
    if (yields) donors.set(owner.id, without(donors.get(owner.id) ?? owner, id));
    else if (photo.versionId === id) return null;
    else photo = without(photo, id);
  }
  for (const each of found) {
    if (!photo.versions.some(({ id }) => id === each.versionId)) continue;
    if ('sha256' in each)
      photo = amend(setStored(photo, each.versionId), each.versionId, { sha256: each.sha256 });
    else photo = setDamaged(photo, each.versionId, true);
  }
  return { before, photo, donors: [...donors.values()] };
}

/** A version that the library has purged waits in the copy's trash, so that a mistake can still be undone. */
async function overHeld(
  { records, now }: Merging,
  incoming: VersionRecord,
  held: VersionRecord,
): Promise<VersionRecord> {
  const version = onlySha1Of(incoming) ? { ...incoming, sha256: held.sha256 } : incoming;
  if (version.state !== 'purged' || held.state === 'purged') return version;
  const purgeSeenAt = (held.state === 'trashed' ? held.purgeSeenAt : undefined) ?? Math.floor(now);
  if (purgeSeenAt <= timeAgo(await records.clock(), now, PURGE_DELAY)) return version;
  return { ...version, state: 'trashed', returnsAs: held.returnsAs, damaged: held.damaged, purgeSeenAt };
}
