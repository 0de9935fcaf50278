import { dirname } from 'node:path';
import Database from 'better-sqlite3';
import { readMigrationFiles } from 'drizzle-orm/migrator';
import { AlbumenError } from '../shared/errors.ts';
import { isOnShare } from './shares.ts';
import { isDiskFull } from './system-errors.ts';

export interface SqliteOptions {
  /** A folder written by drizzle-kit. */
  migrations: string;
  /** Whether every transaction is flushed to disk before it returns. */
  durable: boolean;
}

/** The files that SQLite keeps beside a database, and last the database itself. */
export const SQLITE_SUFFIXES = ['-wal', '-shm', '-journal', ''];

/** Opens a database and brings it up to date. `user_version` counts the migrations it has had. */
export function openSqlite(file: string, options: SqliteOptions): Database.Database {
  const sqlite = new Database(file);
  try {
    const onShare = !sqlite.memory && isOnShare(dirname(file));
    if (onShare) useRollbackJournal(sqlite);
    migrate(sqlite, options.migrations);
    const hasWal = !onShare && sqlite.pragma('journal_mode = WAL', { simple: true }) === 'wal';
    // With less, a power cut can damage a database that has a rollback journal.
    sqlite.pragma(`synchronous = ${options.durable || !hasWal ? 'FULL' : 'NORMAL'}`);
    // On macOS a plain fsync stops at the drive's cache.
    sqlite.pragma('fullfsync = ON');
    return sqlite;
  } catch (error) {
    sqlite.close();
    throw error;
  }
}

/** A database that came with a write-ahead log can be read without shared memory only under an exclusive lock. */
function useRollbackJournal(sqlite: Database.Database): void {
  sqlite.pragma('locking_mode = EXCLUSIVE');
  sqlite.pragma('journal_mode = TRUNCATE');
  sqlite.pragma('locking_mode = NORMAL');
  // The next read gives the lock up.
  sqlite.pragma('schema_version');
}

/** An up-to-date copy in memory, which takes no room on the disk to make or to use. */
export function copySqlite(file: string, migrations: string): Database.Database {
  let image: Buffer;
  try {
    image = imageOf(file, 'NORMAL');
  } catch (error) {
    if (!isDiskFull(error)) throw error;
    // A connection that shares with no other needs no shared-memory file.
    image = imageOf(file, 'EXCLUSIVE');
  }
  // These two bytes of the header ask for a write-ahead log, which a database in memory cannot have.
  const sqlite = new Database(image.length > 0 ? image.fill(1, 18, 20) : ':memory:');
  migrate(sqlite, migrations, file);
  return sqlite;
}

function imageOf(file: string, lockingMode: 'NORMAL' | 'EXCLUSIVE'): Buffer {
  const sqlite = new Database(file);
  try {
    sqlite.pragma(`locking_mode = ${lockingMode}`);
    // Fails with the true cause, where serialising would report a lack of memory.
    sqlite.pragma('schema_version');
    return sqlite.serialize();
  } finally {
    sqlite.close();
  }
}

/** From now on, its statements and transactions throw what `translate` makes of their errors. */
export function translateErrors(sqlite: Database.Database, translate: (error: unknown) => unknown): void {
  function translating<Args extends unknown[], Result>(call: (...args: Args) => Result) {
    return (...args: Args): Result => {
      try {
        return call(...args);
      } catch (error) {
        throw error instanceof Database.SqliteError ? translate(error) : error;
      }
    };
  }
  const { prepare, transaction, exec } = sqlite;
  Object.assign(sqlite, {
    exec: translating(exec.bind(sqlite)),
    prepare: translating((source: string) => {
      const statement = prepare.call(sqlite, source) as Database.Statement;
      const methods = (['run', 'get', 'all'] as const).map((name) => [
        name,
        translating(statement[name].bind(statement)),
      ]);
      return Object.assign(statement, Object.fromEntries(methods));
    }),
    transaction(work: () => unknown) {
      const plain = transaction.call(sqlite, work);
      const kinds = (['deferred', 'immediate', 'exclusive'] as const).map((kind) => [
        kind,
        translating(plain[kind]),
      ]);
      return Object.assign(translating(plain), Object.fromEntries(kinds));
    },
  });
}

function migrate(sqlite: Database.Database, migrationsFolder: string, file: string = sqlite.name): void {
  const migrations = readMigrationFiles({ migrationsFolder });
  const version = (): number => Number(sqlite.pragma('user_version', { simple: true }));
  if (version() > migrations.length) {
    throw new AlbumenError(
      'newer-format',
      `${file} was written by a newer version of Albumen.`,
      'Update Albumen to open it. Nothing was changed.',
    );
  }
  if (version() === migrations.length) return;
  const upgrade = sqlite.transaction(() => {
    for (const migration of migrations.slice(version())) sqlite.exec(migration.sql.join('\n'));
    sqlite.pragma(`user_version = ${migrations.length}`);
  });
  upgrade.immediate();
}
