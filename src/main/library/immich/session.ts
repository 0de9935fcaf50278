import type { LimitFunction } from 'p-limit';
import type { Sources } from '../../../common/sources.ts';
import type { Photo } from '../../../shared/photo.ts';
import { DAY } from '../../../store/core/clock.ts';
import type { PhotoRecord } from '../../../store/core/records.ts';
import { present, Unknown, versionOf } from '../../../store/core/workspace.ts';
import type { Spool } from '../spool.ts';
import type { Api } from './api.ts';
import type { May } from './check.ts';
import type { LocalDb } from './local-db.ts';
import type { LocalVersion } from './records.ts';
import type { PhotoRow } from './schema.ts';

/** The adapter's state for one user of one Immich. */
export interface Session {
  readonly api: Api;
  readonly userId: string;
  readonly may: May;
  /** Once Immich has refused a file for the quota, each upload first asks how much room there is. */
  hasMetQuota: boolean;
  readonly db: LocalDb;
  readonly sources: Sources;
  /** Temporary files of uploads and downloads. */
  readonly spool: Spool;
  /** Immich allows two albums of one name, so albums are looked up and created one at a time. */
  readonly withAlbumLock: LimitFunction;
  /** Many small files are under way at once, so that they share their checks. Only a few are being sent. */
  readonly withUploadSlot: LimitFunction;
  /** The `id trashedAt` pairs already checked with Immich since it was opened. */
  readonly checkedDates: Set<string>;
}

export const CALLS_AT_ONCE = 8;
export const UPLOADS_AT_ONCE = 16;

export function requirePhoto({ db }: Session, photoId: string): PhotoRecord {
  const row = db.photo(photoId);
  if (!row) throw new Unknown('photo', photoId);
  return row.record;
}

export function requirePhotoOf({ db }: Session, versionId: string): PhotoRecord {
  const row = db.photoOf(versionId);
  if (!row) throw new Unknown('version', versionId);
  return row.record;
}

/** The photo as the engine sees it. Pins do not delay Immich's purge, so all trash expires. */
export function toPhoto({ record, albums }: PhotoRow, trashDays: number): Photo {
  const photo = present(record, { retentionDays: null });
  for (const { trash } of photo.versions) if (trash) trash.expiresAt = trash.trashedAt + trashDays * DAY;
  for (const version of photo.versions) {
    const { locked }: LocalVersion = versionOf(record, version.id);
    if (locked) version.locked = locked;
  }
  return { ...photo, albums };
}

export function save({ db }: Session, record: PhotoRecord): Photo {
  return toPhoto(db.putPhoto(record), db.progress().trashDays);
}
