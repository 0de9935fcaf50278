import Database from 'better-sqlite3';
import { readMigrationFiles } from 'drizzle-orm/migrator';
import { AlbumenError } from '../shared/errors.ts';

export interface SqliteOptions {
  /** A folder written by drizzle-kit. */
  migrations: string;
  /** Whether every transaction is flushed to disk before it returns. */
  durable: boolean;
}

/** Opens a database and brings it up to date. `user_version` counts the migrations it has had. */
export function openSqlite(file: string, options: SqliteOptions): Database.Database {
  const sqlite = new Database(file);
  try {
    migrate(sqlite, options.migrations);
    sqlite.pragma('journal_mode = WAL');
    sqlite.pragma(`synchronous = ${options.durable ? 'FULL' : 'NORMAL'}`);
    // On macOS a plain fsync stops at the drive's cache.
    sqlite.pragma('fullfsync = ON');
    return sqlite;
  } catch (error) {
    sqlite.close();
    throw error;
  }
}

function migrate(sqlite: Database.Database, migrationsFolder: string): void {
  const migrations = readMigrationFiles({ migrationsFolder });
  const version = (): number => Number(sqlite.pragma('user_version', { simple: true }));
  if (version() > migrations.length) {
    throw new AlbumenError(
      'newer-format',
      `${sqlite.name} was written by a newer version of Albumen.`,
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
