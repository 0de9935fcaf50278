import pLimit from 'p-limit';
import { batches } from '../../../common/batches.ts';
import type { AlbumChange } from '../../../shared/library.ts';
import { entriesOf, type Photo, placed, type Version } from '../../../shared/photo.ts';
import { type PhotoSource, workspaceSource } from '../../../store/backup/source.ts';
import { PAGE_SIZE } from '../../../store/core/feed.ts';
import type { PhotoRecord, VersionRecord } from '../../../store/core/records.ts';
import { findWorkspace } from '../../../store/sql/workspaces.ts';
import type { CopySource } from '../../sync/second-copy.ts';

export interface CountedSource extends PhotoSource {
  /** How many photos there are now. Rejects if the library is away. */
  count(): Promise<number>;
}

/** Immich keeps photos that are in no album. */
const NO_ALBUM = 'Originals';

/** Kept for as long as a library is open, so that copying a few photos does not list them all again. */
const feeds = new WeakMap<CopySource, CountedSource>();

/** A library of any kind as the store's records: those that it has itself, or else made from its change feed. */
export async function sourceOf(library: CopySource): Promise<CountedSource> {
  const { storage } = library;
  const ref = storage && (await findWorkspace(storage.database, 'id', library.id));
  if (storage && ref) {
    const statement = 'select count(*) as count from photos where workspace = ?';
    return {
      ...workspaceSource(storage.workspace(ref)),
      count: async () => (await storage.database.get<{ count: number }>(statement, ref.key))?.count ?? 0,
    };
  }
  const source = feeds.get(library) ?? feedSource(library);
  feeds.set(library, source);
  return source;
}

function feedSource(library: CopySource): CountedSource {
  const known = new Map<string, PhotoRecord>();
  let cursor: string | null = null;
  let albumChanges: AlbumChange[] = [];
  const inTurn = pLimit(1);
  const refresh = (): Promise<void> =>
    inTurn(async () => {
      for (let more = true; more; ) {
        const page = await library.changes(cursor);
        if (page.reset) known.clear();
        for (const photo of page.photos) {
          // What is locked away is not deleted, so a copy keeps it as it was.
          if (photo.versions.some(({ locked }) => locked)) known.delete(photo.id);
          else known.set(photo.id, recordOf(photo));
        }
        ({ cursor, more, albumChanges = [] } = page);
      }
    });
  return {
    count: () => refresh().then(() => known.size),
    albumChanges: () => refresh().then(() => albumChanges),
    async *pages(): AsyncIterable<PhotoRecord[]> {
      await refresh();
      yield* batches([...known.values()], PAGE_SIZE);
    },
    photos: (ids) => refresh().then(() => ids.flatMap((id) => known.get(id) ?? [])),
    read: (versionId) => library.read(versionId),
  };
}

function recordOf(photo: Photo): PhotoRecord {
  const { id, album, name, versionId, restores, takenAt, takenOffset } = photo;
  const versionRecord = ({ trash, editOf, createdAt, ...version }: Version): VersionRecord => ({
    ...version,
    takenAt,
    takenOffset,
    createdAt: Math.floor(createdAt),
    baseId: editOf ?? null,
    trashReason: trash?.reason ?? null,
    trashedAt: trash && Math.floor(trash.trashedAt),
    returnsAs: null,
  });
  const versions = photo.versions.map(versionRecord);
  const place = placed([{ album: album || NO_ALBUM, name }, ...entriesOf(photo)]);
  return { id, ...place, versionId, restores, separatedWith: null, versions };
}
