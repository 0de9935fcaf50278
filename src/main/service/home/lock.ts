import { truncateSync } from 'node:fs';
import Database from 'better-sqlite3';
import { isCorruption } from '../../../common/system-errors.ts';
import { AlbumenError } from '../../../shared/errors.ts';

export type Access = 'read' | 'write';

/** SQLite's file lock is the one portable kind that the system releases when a process is killed. */
export function lockHome(file: string): () => void {
  const lock = new Database(file, { timeout: 1000 });
  try {
    lock.exec('pragma journal_mode = MEMORY; begin exclusive');
    return () => void lock.close();
  } catch (error) {
    lock.close();
    // The file should be empty, and while it is not, nobody can be holding it.
    if (isCorruption(error)) {
      truncateSync(file);
      return lockHome(file);
    }
    if (!(error instanceof Database.SqliteError && error.code === 'SQLITE_BUSY')) throw error;
    throw new AlbumenError(
      'busy',
      'Albumen is already running on this computer, in a window or another command.',
      'Close it, or wait for it to finish.',
    );
  }
}
