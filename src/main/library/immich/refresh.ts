import pMap from 'p-map';
import type { PhotoRecord } from '../../../store/core/records.ts';
import { amend, newPhoto } from '../../../store/core/rules.ts';
import { versionOf } from '../../../store/core/workspace.ts';
import type { Digests } from '../../sync/library.ts';
import type { Asset } from './answers.ts';
import { NO_ALBUM } from './local-db.ts';
import { describedBy, FROM_IMMICH, trashFieldsOf, versionFrom, withHead } from './records.ts';
import type { AssetRow } from './schema.ts';
import { CALLS_AT_ONCE, type Session } from './session.ts';

interface Fetched {
  id: string;
  /** Null only if Immich was asked about that very id. */
  asset: Asset | null;
  /** The asset's `updatedAt` in the local database when the request was made. */
  before?: number | undefined;
}

/** Answers can arrive out of order. If the row is unchanged, Immich was restored from a backup. */
function isOutdated({ asset, before }: Fetched, { updatedAt }: AssetRow): boolean {
  return asset !== null && asset.updatedAt < updatedAt && before !== updatedAt;
}

/** Other assets are no backup: a partner can stop sharing, and external libraries hash only paths. */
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

/** Records a listing's assets. Returns those that are the user's own and not outdated. */
export function recordListed(session: Session, listed: Asset[]): Asset[] {
  const own = listed.filter((asset) => isOwn(session, asset));
  recordFetched(
    session,
    own.map((asset) => ({ id: asset.id, asset })),
  );
  return own.filter(({ id, updatedAt }) => session.db.asset(id)?.updatedAt === updatedAt);
}

/** Fetches each asset by id, which is the only proof that one is gone. */
export async function refreshAssets(session: Session, ids: string[]): Promise<void> {
  const ask = async (id: string): Promise<Fetched> => {
    const before = session.db.asset(id)?.updatedAt;
    return { id, before, asset: await session.api.asset(id) };
  };
  recordFetched(session, await pMap(ids, ask, { concurrency: CALLS_AT_ONCE }));
}

/** Records the SHA-256 of each asset that has one of these SHA-1s. */
export function recordDigests({ db }: Session, digests: Digests[]): void {
  db.transaction(() => {
    for (const { sha1, sha256 } of digests) {
      for (const { id } of db.assetsWith(sha1)) {
        const row = db.photoOf(id);
        if (row) db.putPhoto(amend(row.record, id, { sha256 }));
      }
    }
  });
}

function recordFetched(session: Session, allFetched: Fetched[]): void {
  const { db } = session;
  db.transaction(() => {
    const updates = allFetched.flatMap((fetched) => {
      const { id, asset } = fetched;
      const row = db.asset(id) ?? (asset && addAsPhoto(session, asset));
      return row && !isOutdated(fetched, row) ? [{ row, asset }] : [];
    });
    // Updates a photo's versions together, or one could become current though it was trashed with the rest.
    for (const [photoId, seen] of Map.groupBy(updates, ({ row }) => row.photoId)) {
      const before = db.photo(photoId)?.record;
      if (!before) continue;
      const after = seen.reduce((photo, { row, asset }) => applyFetched(session, photo, row, asset), before);
      db.putPhoto(withHead(after, versionOf(before, before.versionId).state === 'current'));
    }
  });
}

/** Content that was purged and uploaded again has a new id, and the SHA-256 that it had before. */
function addAsPhoto({ db }: Session, asset: Asset): AssetRow {
  const [earlier] = db.assetsWith(asset.checksum);
  const known = earlier && db.photoOf(earlier.id)?.record.versions.find(({ id }) => id === earlier.id);
  const version = { ...versionFrom(asset), ...(known && { sha256: known.sha256 }) };
  const row = rowOf(asset, asset.id);
  db.putAsset(row);
  db.putPhoto(newPhoto(asset.id, { album: NO_ALBUM, name: asset.originalFileName }, version));
  return row;
}

function applyFetched(
  { db, sources }: Session,
  photo: PhotoRecord,
  row: AssetRow,
  asset: Asset | null,
): PhotoRecord {
  const version = versionOf(photo, row.id);
  const status = statusOf(asset);
  const { updatedAt, checksum: sha1 } = asset ?? { ...row, checksum: row.sha1 };
  if (status !== row.status || updatedAt !== row.updatedAt || sha1 !== row.sha1) {
    db.putAsset({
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
    ...trashFieldsOf(version, asset, row.trashingAs ?? 'deleted', sources.now()),
  });
}
