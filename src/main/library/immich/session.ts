import type { LimitFunction } from 'p-limit';
import type { Sources } from '../../../common/sources.ts';
import type { Photo } from '../../../shared/photo.ts';
import { DAY } from '../../../store/core/clock.ts';
import type { PhotoRecord } from '../../../store/core/records.ts';
import { present, Unknown } from '../../../store/core/workspace.ts';
import type { Spool } from '../spool.ts';
import type { Api } from './api.ts';
import type { Notes } from './local-db.ts';
import type { PhotoRow } from './schema.ts';

/** All that the adapter acts on: one user of one Immich. */
export interface Session {
  readonly api: Api;
  readonly userId: string;
  /** Whether the key may make and undo stacks. */
  readonly stacks: boolean;
  readonly notes: Notes;
  readonly sources: Sources;
  /** Where files wait on their way in and out. */
  readonly spool: Spool;
  /** Immich would make two albums of one name, so albums are looked up and made in turn. */
  readonly inAlbumTurn: LimitFunction;
  /** Dates in the trash that have been checked with Immich since it was opened. */
  readonly dated: Set<string>;
}

export const CALLS_AT_ONCE = 8;

export function requirePhoto({ notes }: Session, photoId: string): PhotoRecord {
  const row = notes.photo(photoId);
  if (!row) throw new Unknown('photo', photoId);
  return row.record;
}

export function requirePhotoOf({ notes }: Session, versionId: string): PhotoRecord {
  const row = notes.photoOf(versionId);
  if (!row) throw new Unknown('version', versionId);
  return row.record;
}

/** The photo as the engine sees it. No pin keeps Immich from purging on the day. */
export function presented({ record, albums }: PhotoRow, trashDays: number): Photo {
  const photo = present(record, { retentionDays: null });
  for (const { trash } of photo.versions) if (trash) trash.expiresAt = trash.trashedAt + trashDays * DAY;
  return { ...photo, albums };
}

export function save({ notes }: Session, record: PhotoRecord): Photo {
  return presented(notes.putPhoto(record), notes.progress().trashDays);
}
