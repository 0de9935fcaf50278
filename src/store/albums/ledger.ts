import { extname, posix } from 'node:path';
import { and, between, eq, sql, sum } from 'drizzle-orm';
import { type Db, is, prepareDelete, prepareSelect, prepareUpsert } from '../../common/statements.ts';
import type { AlbumsMode } from '../../shared/albums-mode.ts';
import type { Version } from '../../shared/photo.ts';
import type { Look } from './listing.ts';
import { albumFiles, found, progress, protections, retries } from './schema.ts';

export type AlbumFile = typeof albumFiles.$inferSelect;
/** How a file looked when it was last known to be whole. */
export type Seen = Pick<AlbumFile, 'path' | 'size' | 'mtime' | 'inode' | 'ctime'>;
export type FoundRow = typeof found.$inferSelect;

/** What was put under `Albums/`, so that nothing else there is ever touched. */
export interface Ledger {
  /** Null if the feed has not been followed in this mode. */
  cursor(mode: AlbumsMode): string | null;
  setCursor(cursor: string, mode: AlbumsMode): void;
  filesOf(photoId: string): AlbumFile[];
  /** Those that are `wanted`, which is asked of each. The rest of a row is read only then. */
  filter(wanted: (file: Seen) => boolean): AlbumFile[];
  /** By folder: the album that it was made for. */
  albumsByFolder(): Map<string, string>;
  fileAt(path: string): AlbumFile | undefined;
  isClaimed(path: string): boolean;
  /** Records that the file has its version's bytes as it looks now. */
  setLook(file: AlbumFile, look: Look): void;
  allFound(): FoundRow[];
  foundAt(path: string): FoundRow | undefined;
  putFound(row: FoundRow): void;
  removeFound(path: string): void;
  /** A photo of the same name that was given a number because this file had the name. */
  numberedNamesakeOf(file: AlbumFile): AlbumFile | undefined;
  add(file: AlbumFile): void;
  remove(file: AlbumFile): void;
  retryLater(photoId: string): void;
  takeRetries(): string[];
  protection(versionId: string): { done: boolean } | undefined;
  /** Lists the version as pending, unless it is listed. */
  needsProtection(version: Pick<Version, 'id' | 'size'>): void;
  setProtected(version: Pick<Version, 'id' | 'size'>, done: boolean): void;
  /** Smallest first, so that the most are protected soonest. */
  pending(): Pick<Version, 'id' | 'size'>[];
  pendingSize(): number;
}

const PAGE = 4096;

type SeenValues = [number, string, number, number, number | null, number | null];

export function ledgerOn(db: Db): Ledger {
  const cursor = prepareSelect(db, progress, ['mode']);
  const setCursor = prepareUpsert(db, progress, [progress.id]);
  const byPhoto = prepareSelect(db, albumFiles, ['photoId'], sql`rowid`);
  const numbered = db
    .select()
    .from(albumFiles)
    .where(
      and(
        between(albumFiles.path, sql.placeholder('from'), sql.placeholder('to')),
        is(albumFiles.name, 'name'),
        eq(albumFiles.owned, true),
      ),
    )
    .orderBy(albumFiles.path)
    .prepare();
  const add = prepareUpsert(db, albumFiles, [albumFiles.photoId, albumFiles.album]);
  const remove = prepareDelete(db, albumFiles, ['photoId', 'album']);
  const protection = prepareSelect(db, protections, ['versionId']);
  const setProtection = prepareUpsert(db, protections, [protections.versionId]);
  const byPath = prepareSelect(db, albumFiles, ['path']);
  const foundAt = prepareSelect(db, found, ['path']);
  const putFound = prepareUpsert(db, found, [found.path]);
  const removeFound = prepareDelete(db, found, ['path']);
  const { path, size: bytes, mtime, inode, ctime } = albumFiles;
  const page = db
    .select({ row: sql`rowid`, path, bytes, mtime, inode, ctime })
    .from(albumFiles)
    .where(sql`rowid > ${sql.placeholder('after')}`)
    .orderBy(sql`rowid`)
    .limit(PAGE)
    .prepare();
  const byRow = db
    .select()
    .from(albumFiles)
    .where(sql`rowid = ${sql.placeholder('row')}`)
    .prepare();
  const isPending = eq(protections.done, false);
  const { versionId: id, size } = protections;
  return {
    cursor: (mode) => cursor.get({ mode })?.cursor ?? null,
    setCursor: (value, mode) => setCursor({ id: 1, cursor: value, mode }),
    filesOf: (photoId) => byPhoto.all({ photoId }),
    filter(wanted) {
      const files: AlbumFile[] = [];
      for (let after: number | undefined = 0; after !== undefined; ) {
        // Drizzle's own mapping of rows would take longer than the query.
        const rows = page.values({ after }) as SeenValues[];
        for (const [row, path, size, mtime, inode, ctime] of rows) {
          if (wanted({ path, size, mtime, inode, ctime })) files.push(...byRow.all({ row }));
        }
        after = rows.at(-1)?.[0];
      }
      return files;
    },
    albumsByFolder() {
      const rows = db.select({ path, album: albumFiles.album }).from(albumFiles).values() as [
        string,
        string,
      ][];
      return new Map(rows.map(([path, album]) => [posix.dirname(path), album]));
    },
    fileAt: (path) => byPath.get({ path }),
    isClaimed: (path) => byPath.get({ path }) !== undefined,
    setLook(file, { ino, ctimeMs }) {
      const now = byPath.get({ path: file.path });
      if (now?.versionId === file.versionId) add({ ...now, inode: ino, ctime: ctimeMs });
    },
    allFound: () => db.select().from(found).all(),
    foundAt: (path) => foundAt.get({ path }),
    putFound,
    removeFound: (path) => void removeFound({ path }),
    numberedNamesakeOf({ path, name }) {
      const stem = path.slice(0, path.length - extname(path).length);
      return numbered.get({ from: `${stem} (`, to: `${stem} )`, name });
    },
    add,
    remove: ({ photoId, album }) => void remove({ photoId, album }),
    retryLater: (photoId) => void db.insert(retries).values({ photoId }).onConflictDoNothing().run(),
    takeRetries: () =>
      db
        .delete(retries)
        .returning()
        .all()
        .map(({ photoId }) => photoId),
    protection: (versionId) => protection.get({ versionId }),
    needsProtection({ id: versionId, size }) {
      if (!protection.get({ versionId })) setProtection({ versionId, size, done: false });
    },
    setProtected: ({ id: versionId, size }, done) => setProtection({ versionId, size, done }),
    pending: () => db.select({ id, size }).from(protections).where(isPending).orderBy(size).all(),
    pendingSize: () =>
      Number(
        db
          .select({ size: sum(size) })
          .from(protections)
          .where(isPending)
          .get()?.size ?? 0,
      ),
  };
}
