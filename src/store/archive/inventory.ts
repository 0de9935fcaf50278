import type Database from 'better-sqlite3';
import { memoize } from '../../common/memoize.ts';
import { packagePath } from '../../common/package-path.ts';
import type { ArchiveState, NotCovered } from '../../shared/archives.ts';
import type { archives, departures, files, folders } from './schema.ts';

/** As SQLite has it, with 0 and 1 for false and true. */
type Stored<Table extends { $inferSelect: object }> = {
  [Field in keyof Table['$inferSelect']]: Table['$inferSelect'][Field] extends boolean
    ? number
    : Table['$inferSelect'][Field];
};

export type ArchiveRow = Stored<typeof archives>;
export type FolderRow = Stored<typeof folders>;
export type FileRow = Stored<typeof files>;
export type HashedRow = FileRow & { sha256: string; hashedAt: number };
export type Departure = Stored<typeof departures>;
export type FileKey = Pick<FileRow, 'archive' | 'folder' | 'name'>;

export const INVENTORY_MIGRATIONS = packagePath('src', 'store', 'archive', 'migrations');

const FILES =
  'select archive, folder, name, size, mtime, ctime, sha256, hashed_at as hashedAt, skip, due from files';
const DEPARTURES = 'select archive, folder, name, sha256, kind, is_loss as isLoss from departures';
const AT = 'archive = @archive and folder = @folder and name = @name';
const PATH = `ltrim(folder || '/' || name, '/')`;
const PAGE = 500;
const SAMPLES = 32;

export function pathOf({ folder, name }: Pick<FileKey, 'folder' | 'name'>): string {
  return folder === '' ? name : `${folder}/${name}`;
}

/**
 * Which files each archive had when it was last scanned. It is a cache: photos are recorded in the library first,
 * and a scan makes it anew. The statements are plain SQL, since mapping rows would cost more than finding them.
 */
export class Inventory {
  readonly #sqlite: Database.Database;
  readonly #prepared = memoize((source: string) => this.#sqlite.prepare(source));

  constructor(sqlite: Database.Database) {
    this.#sqlite = sqlite;
  }

  transaction(work: () => void): void {
    this.#sqlite.transaction(work).immediate();
  }

  close(): void {
    this.#sqlite.close();
  }

  archives(): ArchiveRow[] {
    return this.#all(
      'select key, id, identity, scanned_at as scannedAt, verified_at as verifiedAt, complete from archives',
    );
  }

  /** Adds its row if need be, and returns its key. */
  beginScan(id: string, identity: string | null): number {
    const statement = `insert into archives (id, identity, complete) values (?, ?, 0)
      on conflict (id) do update set identity = excluded.identity, complete = 0 returning key`;
    return this.#prepared(statement).pluck().get(id, identity) as number;
  }

  endScan(archive: number, now: number, verifiedAt: number | null): void {
    const statement =
      'update archives set scanned_at = ?, verified_at = coalesce(?, verified_at), complete = 1 where key = ?';
    this.#run(statement, now, verifiedAt, archive);
  }

  removeArchive(archive: number): void {
    this.transaction(() => {
      for (const table of ['files', 'folders', 'departures'])
        this.#run(`delete from ${table} where archive = ?`, archive);
      this.#run('delete from archives where key = ?', archive);
    });
  }

  folders(archive: number): FolderRow[] {
    return this.#all(
      'select archive, folder, signature, skip, is_mount as isMount from folders where archive = ?',
      archive,
    );
  }

  mounts(archive: number): string[] {
    const statement = 'select folder from folders where archive = ? and is_mount = 1';
    return this.#prepared(statement).pluck().all(archive) as string[];
  }

  putFolder(row: FolderRow): void {
    const statement = `replace into folders (archive, folder, signature, skip, is_mount)
      values (@archive, @folder, @signature, @skip, @isMount)`;
    this.#run(statement, row);
  }

  /** Has the next scan compare the folder's files one by one. */
  forgetSignature({ archive, folder }: Pick<FolderRow, 'archive' | 'folder'>): void {
    this.#run('update folders set signature = null where archive = ? and folder = ?', archive, folder);
  }

  removeFolder({ archive, folder }: FolderRow): void {
    this.#run('delete from folders where archive = ? and folder = ?', archive, folder);
  }

  file(key: FileKey): FileRow | undefined {
    return this.#all<FileRow>(`${FILES} where ${AT}`, key)[0];
  }

  filesIn(archive: number, folder: string): FileRow[] {
    return this.#all(`${FILES} where archive = ? and folder = ?`, archive, folder);
  }

  /** Those with a sidecar that the library does not have. */
  foldersWithSidecars(archive: number): string[] {
    const statement = `select distinct folder from files indexed by files_skipped
      where archive = ? and skip is not null and skip = 'sidecar'`;
    return this.#prepared(statement).pluck().all(archive) as string[];
  }

  /** In every archive. */
  filesWith(sha256: string): HashedRow[] {
    return this.#all(`${FILES} where sha256 = ? order by archive, folder, name`, sha256);
  }

  /** Catalogued files from all over the archive. */
  samples(archive: number): HashedRow[] {
    const statement = `${FILES} where +archive = ? and sha256 >= ? order by sha256 limit 2`;
    const starts = Array.from({ length: SAMPLES }, (_, at) =>
      ((at * 256) / SAMPLES).toString(16).padStart(2, '0'),
    );
    const rows = starts.flatMap((start) => this.#all<HashedRow>(statement, archive, start));
    return [...new Map(rows.map((row) => [pathOf(row), row])).values()];
  }

  hashedSizes(archive: number): Set<number> {
    const statement = 'select distinct size from files where archive = ? and sha256 is not null';
    return new Set(this.#prepared(statement).pluck().all(archive) as number[]);
  }

  /** Page by page, each read when it is asked for. */
  hashed(archive: number): Iterable<HashedRow[]> {
    return this.#pages(`${FILES} where sha256 is not null`, archive);
  }

  /** The files to hash: those that have a hash already, or those that have none. */
  *due(archive: number, known: boolean): Iterable<FileRow> {
    const select = `${FILES} indexed by files_due where due = 1 and sha256 is ${known ? 'not null' : 'null'}`;
    for (const page of this.#pages(select, archive)) yield* page;
  }

  countDue(archive: number): number {
    const statement = 'select count(*) from files indexed by files_due where archive = ? and due = 1';
    return this.#prepared(statement).pluck().get(archive) as number;
  }

  /** Has the files with this content hashed again, or else every catalogued one. */
  makeDue(archive: number, sha256?: string): void {
    if (sha256) this.#run('update files set due = 1 where +archive = ? and sha256 = ?', archive, sha256);
    else this.#run('update files set due = 1 where archive = ? and sha256 is not null', archive);
  }

  putFile(row: FileRow): void {
    const statement = `replace into files (archive, folder, name, size, mtime, ctime, sha256, hashed_at, skip, due)
      values (@archive, @folder, @name, @size, @mtime, @ctime, @sha256, @hashedAt, @skip, @due)`;
    this.#run(statement, row);
  }

  /** If it was catalogued, that is a departure. */
  removeFile(row: FileRow): void {
    this.#run(`delete from files where ${AT}`, row);
    if (row.sha256) this.putDeparture({ ...row, sha256: row.sha256, kind: 'vanished', isLoss: 0 });
  }

  departures(archive: number): Departure[] {
    return this.#all(`${DEPARTURES} where archive = ? order by folder, name`, archive);
  }

  putDeparture(row: Departure): void {
    const statement = `replace into departures (archive, folder, name, sha256, kind, is_loss)
      values (@archive, @folder, @name, @sha256, @kind, @isLoss)`;
    this.#run(statement, row);
  }

  removeDeparture(row: Departure): void {
    this.#run(`delete from departures where ${AT} and sha256 = @sha256`, row);
  }

  /** Folders first. */
  notCovered(archive: number, limit = -1): NotCovered[] {
    const statement = `select path, reason from (
        select 0 as rank, folder as path, skip as reason from folders where archive = @archive and skip is not null
        union all select 1 + (skip in ('sidecar', 'other')), ${PATH}, skip from files
          where archive = @archive and skip is not null
      ) order by rank, path limit @limit`;
    return this.#all(statement, { archive, limit });
  }

  figures(archive: number): Pick<ArchiveState, 'files' | 'notCovered' | 'vanished' | 'altered'> {
    const counts = (statement: string): Record<string, number> =>
      Object.fromEntries(this.#prepared(statement).raw().all(archive) as [string, number][]);
    const skips = (table: string): Record<string, number> =>
      counts(`select skip, count(*) from ${table} where archive = ? and skip is not null group by skip`);
    const losses = counts(
      'select kind, count(*) from departures where archive = ? and is_loss group by kind',
    );
    const total =
      'select count(*) as count, total(size) as size from files where +archive = ? and +sha256 is not null';
    return {
      files: this.#prepared(total).get(archive) as ArchiveState['files'],
      notCovered: { ...skips('folders'), ...skips('files') },
      vanished: losses.vanished ?? 0,
      altered: losses.altered ?? 0,
    };
  }

  *#pages<Row extends FileRow>(select: string, archive: number): Iterable<Row[]> {
    const statement = `${select} and archive = @archive and (folder, name) > (@folder, @name)
      order by folder, name limit ${PAGE}`;
    for (let after: FileKey | undefined = { archive, folder: '', name: '' }; after; ) {
      const page: Row[] = this.#all(statement, after);
      after = page[PAGE - 1];
      if (page.length > 0) yield page;
    }
  }

  #all<Row>(statement: string, ...values: unknown[]): Row[] {
    return this.#prepared(statement).all(...values) as Row[];
  }

  #run(statement: string, ...values: unknown[]): void {
    this.#prepared(statement).run(...values);
  }
}
