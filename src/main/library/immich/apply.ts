import { AlbumenError } from '../../../shared/errors.ts';
import type { PhotoRecord, VersionRecord } from '../../../store/core/records.ts';
import { stale } from '../../../store/core/workspace.ts';
import type { Asset } from './answers.ts';
import { carryOver } from './carry-over.ts';
import { TRASH_DISABLED } from './check.ts';
import { doomedSince, unpair } from './live-photos.ts';
import { isExtracted } from './records.ts';
import { refreshAssets } from './refresh.ts';
import { needsPermission } from './refusals.ts';
import type { Session } from './session.ts';
import { planStacks, stackOf } from './stacks.ts';

/**
 * Makes Immich show a photo as it is `after`. `heirs` take over what its head has. The checks come first and the
 * trash last, and every step can be repeated. False if there was nothing to do.
 */
export async function applyToImmich(
  session: Session,
  before: PhotoRecord,
  after: PhotoRecord,
  heirs: VersionRecord[] = [],
): Promise<boolean> {
  const { api, db } = session;
  const changed = after.versions.filter((version) =>
    before.versions.some(({ id, trashReason }) => id === version.id && trashReason !== version.trashReason),
  );
  const returning = changed.filter(({ trashReason }) => !trashReason);
  const leaving = changed.filter(({ id, trashReason }) => trashReason && db.asset(id)?.status === 'live');
  const isRestacked = stackOf(before).join() !== stackOf(after).join();
  if (changed.length + heirs.length === 0 && !isRestacked) return false;

  if (leaving.length > 0 && !(await api.hasTrash())) {
    throw new AlbumenError('stale', TRASH_DISABLED, 'Enable the trash in Immich’s settings.');
  }
  const ids = new Set([...before.versions, ...after.versions].map(({ id }) => id));
  const assets = (await Promise.all([...ids].map((id) => api.asset(id)))).filter((asset) => asset !== null);
  const among = (versions: VersionRecord[]): Asset[] =>
    assets.filter((asset) => versions.some(({ id }) => id === asset.id));
  const videos = await videosToSpare(session, among(leaving), before.name);
  const restack = await planStacks(session, before, after, assets);
  const archiving = toArchive(session, before, assets, among(heirs));

  for (const { id } of returning) await restore(session, id, after.name);
  for (const heir of heirs) await carryOver(session, before, heir);
  for (const [videoId, stills] of videos) await unpair(session, videoId, stills);
  await restack();
  for (const { id } of archiving) await api.update(id, { visibility: 'archive' });
  if (leaving.length > 0) {
    for (const { id, trashReason } of leaving) {
      const row = db.asset(id);
      if (row) db.putAsset({ ...row, trashingAs: trashReason });
    }
    await api.trash(leaving.map(({ id }) => id));
  }
  return true;
}

/** The videos that Immich would purge with these assets, each with its stills. */
async function videosToSpare(
  session: Session,
  leaving: Asset[],
  name: string,
): Promise<Map<string, Asset[]>> {
  const videos = new Map<string, Asset[]>();
  for (const [videoId, stills] of Map.groupBy(leaving, ({ livePhotoVideoId }) => livePhotoVideoId)) {
    const video = videoId && (await session.api.asset(videoId));
    if (!video || video.isTrashed || isExtracted(video)) continue;
    if (!session.may('asset.update')) {
      throw needsPermission(
        `${name} is a Live Photo in Immich, which would delete its video, ${video.originalFileName}, along with it.`,
        'asset.update',
        'unlink the video in Immich',
      );
    }
    videos.set(video.id, stills);
  }
  return videos;
}

function toArchive({ may }: Session, photo: PhotoRecord, assets: Asset[], heirs: Asset[]): Asset[] {
  const isArchived = assets.find(({ id }) => id === photo.versionId)?.visibility === 'archive';
  const shown = isArchived ? heirs.filter(({ visibility }) => visibility === 'timeline') : [];
  if (shown.length === 0 || may('asset.update')) return shown;
  const cause = `${photo.name} is archived in Immich, and its other version is not.`;
  throw needsPermission(cause, 'asset.update', 'archive that one too');
}

/** The video of a Live Photo whose still is in the trash comes back alone if the key allows, or else with the still. */
async function restore(session: Session, id: string, name: string): Promise<void> {
  const { db, may } = session;
  const isTrashed = ({ status }: { status: string }): boolean => status === 'trashed';
  const row = db.asset(id);
  if (!row) return;
  if (isTrashed(row)) await untrash(session, id, name);
  if (doomedSince(session, { ...row, status: 'live' }) === undefined) return;
  const stills = db.stillsOf(id).filter(isTrashed);
  if (!stills[0]) throw stale(`Immich is purging ${name} along with its still.`);
  if (may('asset.update')) await unpair(session, id, []);
  else await untrash(session, stills[0].id, name);
  await refreshAssets(session, [id, ...stills.map((still) => still.id)]);
}

async function untrash({ api }: Session, id: string, name: string): Promise<void> {
  await api.restore([id]);
  if ((await api.asset(id))?.isTrashed !== false) throw stale(`Immich did not restore ${name}.`);
}
