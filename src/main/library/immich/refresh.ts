import { isDeepStrictEqual } from 'node:util';
import pMap from 'p-map';
import type { PhotoRecord } from '../../../store/core/records.ts';
import { amend, newPhoto } from '../../../store/core/rules.ts';
import { versionOf } from '../../../store/core/workspace.ts';
import type { Digests } from '../../sync/library.ts';
import type { Asset } from './answers.ts';
import { doomedSince } from './live-photos.ts';
import { NO_ALBUM } from './local-db.ts';
import {
  describedBy,
  FROM_IMMICH,
  hasBeenRead,
  isDated,
  isExternal,
  isExtracted,
  type LocalVersion,
  trashFieldsOf,
  versionFrom,
  withHead,
} from './records.ts';
import type { AssetRow } from './schema.ts';
import { CALLS_AT_ONCE, type Session } from './session.ts';

interface Fetched {
  id: string;
  /** Null only if Immich was asked about that very id. */
  asset: Asset | null;
  /** Immich does not show it, and still has it. */
  isLocked?: boolean;
  /** The asset's `updatedAt` in the local database when the request was made. */
  before?: number | undefined;
}

/** Answers can arrive out of order. If the row is unchanged, Immich was restored from a backup. */
function isOutdated({ asset, before }: Fetched, { updatedAt }: AssetRow): boolean {
  return asset !== null && asset.updatedAt < updatedAt && before !== updatedAt;
}

/** Other assets are no backup: a partner can stop sharing, and external libraries hash only paths. */
export function isOwn({ userId }: Session, asset: Asset): boolean {
  return asset.ownerId === userId && !isExternal(asset);
}

export function rowOf(asset: Asset, photoId: string): AssetRow {
  const { id, checksum: sha1, updatedAt } = asset;
  const unknown = { trashingAs: null, sentHere: false, videoId: null, redated: false };
  return { id, photoId, sha1, updatedAt, status: statusOf({ id, asset }), ...unknown };
}

function statusOf({ asset, isLocked }: Fetched): AssetRow['status'] {
  if (!asset) return isLocked ? 'locked' : 'gone';
  return asset.isTrashed ? 'trashed' : 'live';
}

/** Records a listing's assets. Returns those that are the user's own and not outdated. */
export function recordListed(session: Session, listed: Asset[]): Asset[] {
  const { db } = session;
  db.transaction(() => {
    for (const { id, originalFileName: name, exifInfo, isTrashed } of listed.filter(isExternal)) {
      if (isTrashed) db.forgetExternal(id);
      else db.putExternal({ id, name, size: exifInfo?.fileSizeInByte ?? 0 });
    }
  });
  const own = listed.filter((asset) => isOwn(session, asset) && !isExtracted(asset));
  recordFetched(
    session,
    own.map((asset) => ({ id: asset.id, asset })),
  );
  return own.filter(({ id, updatedAt }) => db.asset(id)?.updatedAt === updatedAt);
}

/** Fetches each asset by id, which is the only proof that one is gone. */
export async function refreshAssets(session: Session, ids: string[]): Promise<void> {
  const ask = async (id: string): Promise<Fetched> => {
    const row = session.db.asset(id);
    const asset = await session.api.asset(id);
    // What is being purged is still a duplicate, but a trashed one.
    const duplicate = asset || !row ? null : await session.api.duplicateOf(row.sha1);
    return { id, before: row?.updatedAt, asset, isLocked: duplicate?.id === id && !duplicate.isTrashed };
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
    const touched = new Set<string | null | undefined>();
    for (const fetched of allFetched) {
      const { id, asset } = fetched;
      const row = db.asset(id) ?? (asset && addAsPhoto(session, asset));
      if (!row || isOutdated(fetched, row)) continue;
      updateAsset(session, row, fetched);
      touched.add(id).add(row.videoId).add(asset?.livePhotoVideoId);
    }
    const rows = [...touched].flatMap((id) => (id && db.asset(id)) || []);
    // Updates a photo's versions together, or one could become current though it was trashed with the rest.
    for (const [photoId, seen] of Map.groupBy(rows, (row) => row.photoId)) {
      const before = db.photo(photoId)?.record;
      if (!before) continue;
      const after = seen.reduce((photo, row) => withStatus(session, photo, row), before);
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

/** Records all but what its status means for its photo. */
function updateAsset({ db }: Session, row: AssetRow, fetched: Fetched): void {
  const { asset } = fetched;
  const photo = db.photo(row.photoId)?.record;
  const next = { ...row, status: statusOf(fetched) };
  if (asset && photo) {
    const version = versionOf(photo, row.id);
    const described = describedBy(asset);
    const isRedated = hasBeenRead(asset) && !isDated(asset, version);
    const patch = {
      ...(isRedated && { takenAt: described.takenAt, takenOffset: described.takenOffset }),
      ...(version.source === FROM_IMMICH && described),
      // Before version 3, Immich lets a client put other bytes under the same id.
      ...(asset.checksum !== row.sha1 && { ...described, sha256: versionFrom(asset).sha256, pins: [] }),
    };
    if (!isDeepStrictEqual(version, { ...version, ...patch })) db.putPhoto(amend(photo, row.id, patch));
    next.updatedAt = asset.updatedAt;
    next.sha1 = asset.checksum;
    next.videoId = asset.livePhotoVideoId ?? null;
    next.redated ||= isRedated;
    // A video that shows again has outlived the stills that were purged.
    for (const still of asset.visibility === 'hidden' ? [] : db.stillsOf(row.id)) {
      if (still.status === 'gone') db.putAsset({ ...still, videoId: null });
    }
  }
  if (!isDeepStrictEqual(next, row)) db.putAsset(next);
}

function withStatus(session: Session, photo: PhotoRecord, row: AssetRow): PhotoRecord {
  const { db, sources } = session;
  const { locked: _, ...version }: LocalVersion = versionOf(photo, row.id);
  const doomedAt = doomedSince(session, row);
  const status = doomedAt === undefined ? row.status : 'trashed';
  const at = doomedAt ?? (status === 'trashed' ? row.updatedAt : sources.now());
  if (row.status !== 'live' && row.trashingAs) db.putAsset({ ...row, trashingAs: null });
  const updated = {
    ...version,
    ...trashFieldsOf(version, status, row.trashingAs ?? 'deleted', at),
    ...(status === 'locked' && { locked: true as const }),
  };
  return { ...photo, versions: photo.versions.map((each) => (each.id === row.id ? updated : each)) };
}
