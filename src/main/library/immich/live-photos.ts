// Immich pairs a still and a video that share a content identifier. It hides the video, takes it out of its
// albums, and purges it with the last still that names it.

import type { Asset } from './answers.ts';
import type { AssetRow } from './schema.ts';
import type { Session } from './session.ts';

/** For a video that is not in the trash, while all its stills are or have been purged: when the last went. */
export function doomedSince({ db }: Session, video: AssetRow): number | undefined {
  const stills = video.status === 'live' ? db.stillsOf(video.id) : [];
  if (stills.length === 0 || stills.some(({ status }) => status === 'live' || status === 'locked'))
    return undefined;
  const trashedAt = ({ id, updatedAt }: AssetRow): number =>
    db.photoOf(id)?.record.versions.find((version) => version.id === id)?.trashedAt ?? updatedAt;
  return Math.max(...stills.map(trashedAt));
}

/** Parts a video from these stills, and from any in the trash, so that no purge takes it along. */
export async function unpair({ api, db }: Session, videoId: string, leaving: Asset[]): Promise<void> {
  const stills = db.stillsOf(videoId);
  const trashed = stills.filter(({ status }) => status === 'trashed');
  const parting = new Set([...leaving, ...trashed].map(({ id }) => id));
  const staying = stills.find(({ id, status }) => status === 'live' && !parting.has(id));
  for (const albumId of new Set(staying ? [] : [...parting].flatMap((id) => db.albumsOf(id)))) {
    await api.addToAlbum(albumId, videoId);
    db.transaction(() => db.setMember(albumId, videoId, true));
  }
  for (const id of parting) await api.update(id, { livePhotoVideoId: null });
  // Parting has shown the video in the timeline, and this hides it again.
  if (staying) await api.update(staying.id, { livePhotoVideoId: videoId });
}
