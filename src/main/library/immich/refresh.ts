import pMap from 'p-map';
import type { PhotoRecord } from '../../../store/core/records.ts';
import { amend, newPhoto } from '../../../store/core/rules.ts';
import { versionOf } from '../../../store/core/workspace.ts';
import type { Digests } from '../../sync/library.ts';
import type { Asset } from './answers.ts';
import { NO_ALBUM } from './local-db.ts';
import { describedBy, FROM_IMMICH, standingOf, versionFrom, withHead } from './records.ts';
import type { AssetRow } from './schema.ts';
import { CALLS_AT_ONCE, type Session } from './session.ts';

interface Sighting {
  id: string;
  /** Null only if Immich was asked about that very id. */
  asset: Asset | null;
  /** The asset's `updatedAt` in the notes when it was asked about. */
  before?: number | undefined;
}

/** An answer may have been passed by a later one. Immich itself goes back in time only from a backup. */
function isOvertaken({ asset, before }: Sighting, { updatedAt }: AssetRow): boolean {
  return asset !== null && asset.updatedAt < updatedAt && before !== updatedAt;
}

/** A partner can stop sharing, and an external library's checksums are of paths: neither is a backup. */
export function isOwn({ userId }: Session, asset: Asset): boolean {
  return asset.ownerId === userId && !asset.libraryId;
}

export function rowOf(asset: Asset, photoId: string): AssetRow {
  const { id, checksum: sha1, updatedAt } = asset;
  return { id, photoId, sha1, updatedAt, status: statusOf(asset), trashingAs: null, sentHere: false };
}

function statusOf(asset: Asset | null): AssetRow['status'] {
  if (!asset) return 'gone';
  return asset.isTrashed ? 'trashed' : 'live';
}

/** Notes what a listing held, and returns the user's own assets among them, bar any it has out of date. */
export function observe(session: Session, listed: Asset[]): Asset[] {
  const own = listed.filter((asset) => isOwn(session, asset));
  note(
    session,
    own.map((asset) => ({ id: asset.id, asset })),
  );
  return own.filter(({ id, updatedAt }) => session.notes.asset(id)?.updatedAt === updatedAt);
}

/** Asks about each by its id, which is the only proof that an asset is gone. */
export async function confirm(session: Session, ids: string[]): Promise<void> {
  const ask = async (id: string): Promise<Sighting> => {
    const before = session.notes.asset(id)?.updatedAt;
    return { id, before, asset: await session.api.asset(id) };
  };
  note(session, await pMap(ids, ask, { concurrency: CALLS_AT_ONCE }));
}

/** Notes that the bytes with this SHA-1 have this SHA-256. */
export function learn({ notes }: Session, digests: Digests[]): void {
  notes.transaction(() => {
    for (const { sha1, sha256 } of digests) {
      for (const { id } of notes.assetsWith(sha1)) {
        const row = notes.photoOf(id);
        if (row) notes.putPhoto(amend(row.record, id, { sha256 }));
      }
    }
  });
}

function note(session: Session, sightings: Sighting[]): void {
  const { notes } = session;
  notes.transaction(() => {
    const news = sightings.flatMap((sighting) => {
      const { id, asset } = sighting;
      const row = notes.asset(id) ?? (asset && adopt(session, asset));
      return row && !isOvertaken(sighting, row) ? [{ row, asset }] : [];
    });
    // A photo's versions are taken together, or one would succeed another that was trashed along with it.
    for (const [photoId, seen] of Map.groupBy(news, ({ row }) => row.photoId)) {
      const before = notes.photo(photoId)?.record;
      if (!before) continue;
      const after = seen.reduce((photo, { row, asset }) => noteOne(session, photo, row, asset), before);
      notes.putPhoto(withHead(after, versionOf(before, before.versionId).state === 'current'));
    }
  });
}

/** Content that was purged and uploaded again has a new id, and the SHA-256 that it had before. */
function adopt({ notes }: Session, asset: Asset): AssetRow {
  const [earlier] = notes.assetsWith(asset.checksum);
  const known = earlier && notes.photoOf(earlier.id)?.record.versions.find(({ id }) => id === earlier.id);
  const version = { ...versionFrom(asset), ...(known && { sha256: known.sha256 }) };
  const row = rowOf(asset, asset.id);
  notes.putAsset(row);
  notes.putPhoto(newPhoto(asset.id, { album: NO_ALBUM, name: asset.originalFileName }, version));
  return row;
}

function noteOne(
  { notes, sources }: Session,
  photo: PhotoRecord,
  row: AssetRow,
  asset: Asset | null,
): PhotoRecord {
  const version = versionOf(photo, row.id);
  const status = statusOf(asset);
  const { updatedAt, checksum: sha1 } = asset ?? { ...row, checksum: row.sha1 };
  if (status !== row.status || updatedAt !== row.updatedAt || sha1 !== row.sha1) {
    notes.putAsset({
      ...row,
      status,
      updatedAt,
      sha1,
      trashingAs: status === 'live' ? row.trashingAs : null,
    });
  }
  return amend(photo, row.id, {
    // Before version 3, Immich lets a client put other bytes under the same id.
    ...(asset && sha1 !== row.sha1 && { ...describedBy(asset), sha256: versionFrom(asset).sha256, pins: [] }),
    ...(asset && version.source === FROM_IMMICH && describedBy(asset)),
    ...standingOf(version, asset, row.trashingAs ?? 'deleted', sources.now()),
  });
}
