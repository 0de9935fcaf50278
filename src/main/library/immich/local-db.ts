import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { and, count, eq, gt, max, sql } from 'drizzle-orm';
import { drizzle } from 'drizzle-orm/better-sqlite3';
import { packagePath } from '../../../common/package-path.ts';
import { openSqlite, translateErrors } from '../../../common/sqlite.ts';
import { is, prepareDelete, prepareSelect, prepareUpsert } from '../../../common/statements.ts';
import { isCorruption, isDiskFull } from '../../../common/system-errors.ts';
import { AlbumenError } from '../../../shared/errors.ts';
import type { PhotoRecord } from '../../../store/core/records.ts';
import type {
  AlbumChangeRow,
  AlbumRow,
  AssetRow,
  External,
  Operation,
  PhotoRow,
  Progress,
} from './schema.ts';
import { albumChanges, albums, assets, externals, members, operations, photos, progress } from './schema.ts';

/** The album name given to a photo that is in none. */
export const NO_ALBUM = 'Not in an album';

/** Caches Immich's records, and holds history and pins. Losing it costs time, never a photo. */
export interface LocalDb {
  transaction<T>(work: () => T): T;
  photo(id: string): PhotoRow | undefined;
  photoOf(assetId: string): PhotoRow | undefined;
  photosSince(revision: number): PhotoRow[];
  /**
   * Recomputes its albums, and keeps `album` if it is one of them. The video of a Live Photo is in those of its
   * still too. An unchanged photo keeps its revision.
   */
  putPhoto(record: PhotoRecord): PhotoRow;
  forgetPhoto(id: string): void;
  asset(id: string): AssetRow | undefined;
  assets(status: AssetRow['status']): string[];
  assetsWith(sha1: string): AssetRow[];
  /** The assets that name this one as the video of their Live Photo. */
  stillsOf(videoId: string): AssetRow[];
  putAsset(asset: AssetRow): void;
  hasExternal(name: string, size: number): boolean;
  externals(): string[];
  putExternal(external: External): void;
  forgetExternal(id: string): void;
  albums(): AlbumRow[];
  putAlbum(album: AlbumRow): void;
  forgetAlbum(id: string): void;
  /** Oldest first. */
  albumChanges(): AlbumChangeRow[];
  putAlbumChange(change: AlbumChangeRow): void;
  membersOf(albumId: string): string[];
  countLiveIn(albumId: string): number;
  albumsOf(assetId: string): string[];
  setMember(albumId: string, assetId: string, isMember: boolean): void;
  operation(id: string): Operation | undefined;
  putOperation(operation: Operation): void;
  progress(): Progress;
  putProgress(patch: Partial<Progress>): void;
  close(): void;
}

function explainFailure(file: string, cause: unknown): unknown {
  if (!isDiskFull(cause) && !isCorruption(cause)) return cause;
  const [message, advice] = isDiskFull(cause)
    ? [`The disk that holds ${file} is full.`, 'Make room on that disk, and try again.']
    : [`${file} is damaged.`, 'Close Albumen and delete that file. It holds no photos.'];
  return new AlbumenError('home-unavailable', message, advice, { cause });
}

export function openLocalDb(file: string): LocalDb {
  const migrations = packagePath('src/main/library/immich/migrations');
  const sqlite = openSqlite(file, { migrations, durable: false });
  translateErrors(sqlite, (error) => explainFailure(file, error));
  const db = drizzle({ client: sqlite });
  const transaction = sqlite.transaction((work: () => unknown) => work());
  const start = { id: 1, epoch: randomUUID(), listedAt: 0, changedAt: 0, trashDays: 0 };
  db.insert(progress).values(start).onConflictDoNothing().run();

  const photo = prepareSelect(db, photos, ['id']);
  const latest = db
    .select({ revision: max(photos.revision) })
    .from(photos)
    .prepare();
  const since = db
    .select()
    .from(photos)
    .where(gt(photos.revision, sql.placeholder('revision')))
    .orderBy(photos.revision)
    .prepare();
  const asset = prepareSelect(db, assets, ['id']);
  const withStatus = db.select({ id: assets.id }).from(assets).where(is(assets.status, 'status')).prepare();
  const withSha1 = prepareSelect(db, assets, ['sha1']);
  const withVideo = prepareSelect(db, assets, ['videoId']);
  const external = prepareSelect(db, externals, ['name', 'size']);
  const removeExternal = prepareDelete(db, externals, ['id']);
  const allAlbums = db.select().from(albums).prepare();
  const inAlbum = prepareSelect(db, members, ['albumId']);
  const liveInAlbum = db
    .select({ count: count() })
    .from(members)
    .innerJoin(assets, eq(assets.id, members.assetId))
    .where(and(is(members.albumId, 'albumId'), eq(assets.status, 'live')))
    .prepare();
  const ofAsset = prepareSelect(db, members, ['assetId']);
  const albumNames = db
    .select({ name: albums.name })
    .from(members)
    .innerJoin(albums, eq(albums.id, members.albumId))
    .where(is(members.assetId, 'assetId'))
    .prepare();
  const removeMember = prepareDelete(db, members, ['albumId', 'assetId']);
  const operation = prepareSelect(db, operations, ['id']);
  const currentProgress = db.select().from(progress).prepare();
  const putPhoto = prepareUpsert(db, photos, [photos.id]);
  const putMember = prepareUpsert(db, members, [members.albumId, members.assetId]);

  const localDb: LocalDb = {
    transaction: <T>(work: () => T): T => transaction.immediate(work) as T,
    photo: (id) => photo.get({ id }),
    photoOf: (assetId) => photo.get({ id: asset.get({ id: assetId })?.photoId ?? '' }),
    photosSince: (revision) => since.all({ revision }),
    putPhoto(given) {
      const stills = localDb.stillsOf(given.versionId).filter(({ status }) => status === 'live');
      const found = [given.versionId, ...stills.map(({ id }) => id)].flatMap((assetId) =>
        albumNames.all({ assetId }),
      );
      const names = [...new Set(found.map(({ name }) => name))].sort();
      const record = { ...given, album: names.includes(given.album) ? given.album : (names[0] ?? NO_ALBUM) };
      const before = photo.get({ id: record.id });
      if (before && isDeepStrictEqual([before.record, before.albums], [record, names])) return before;
      const row = { id: record.id, revision: (latest.get()?.revision ?? 0) + 1, record, albums: names };
      putPhoto(row);
      return row;
    },
    forgetPhoto(id) {
      db.delete(photos).where(eq(photos.id, id)).run();
      localDb.putProgress({ epoch: randomUUID() });
    },
    asset: (id) => asset.get({ id }),
    assets: (status) => withStatus.all({ status }).map(({ id }) => id),
    assetsWith: (sha1) => withSha1.all({ sha1 }),
    stillsOf: (videoId) => withVideo.all({ videoId }),
    putAsset: prepareUpsert(db, assets, [assets.id]),
    hasExternal: (name, size) => external.get({ name, size }) !== undefined,
    externals: () =>
      db
        .select({ id: externals.id })
        .from(externals)
        .all()
        .map(({ id }) => id),
    putExternal: prepareUpsert(db, externals, [externals.id]),
    forgetExternal: (id) => void removeExternal({ id }),
    albums: () => allAlbums.all(),
    putAlbum: prepareUpsert(db, albums, [albums.id]),
    forgetAlbum(id) {
      db.delete(albums).where(eq(albums.id, id)).run();
      for (const assetId of localDb.membersOf(id)) localDb.setMember(id, assetId, false);
    },
    albumChanges: () => db.select().from(albumChanges).orderBy(albumChanges.ordinal).all(),
    putAlbumChange: prepareUpsert(db, albumChanges, [albumChanges.ordinal]),
    membersOf: (albumId) => inAlbum.all({ albumId }).map(({ assetId }) => assetId),
    countLiveIn: (albumId) => liveInAlbum.get({ albumId })?.count ?? 0,
    albumsOf: (assetId) => ofAsset.all({ assetId }).map(({ albumId }) => albumId),
    setMember(albumId, assetId, isMember) {
      if (isMember) putMember({ albumId, assetId });
      else removeMember({ albumId, assetId });
      for (const id of [assetId, localDb.asset(assetId)?.videoId]) {
        const row = id && localDb.photoOf(id);
        if (row) localDb.putPhoto(row.record);
      }
    },
    operation: (id) => operation.get({ id }),
    putOperation: prepareUpsert(db, operations, [operations.id]),
    progress: () => currentProgress.get() ?? start,
    putProgress: (patch) => void db.update(progress).set(patch).run(),
    close: () => void sqlite.close(),
  };
  return localDb;
}
