import { chmod, copyFile, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { codeOf, ignoring } from '../../common/system-errors.ts';
import { AlbumenError } from '../../shared/errors.ts';
import type { LoggedMetadata } from '../core/stores.ts';
import type { Database } from '../sql/database.ts';
import { openSqliteDatabase } from '../sqlite/sqlite-database.ts';
import type { Storage, StoredWorkspace } from '../storage.ts';
import type { Volume } from './volume.ts';

/**
 * SQLite writes beside a database even to read it, and an old one has to be upgraded. So the database of a
 * library that cannot be written to is read from a copy, which goes when it is closed.
 */
export async function openDatabaseCopy(volume: Volume): Promise<Database> {
  const folder = await mkdtemp(join(tmpdir(), 'albumen-'));
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true });
  try {
    const file = join(folder, 'library.db');
    for (const suffix of ['', '-wal', '-journal']) {
      await copyFile(volume.database + suffix, file + suffix)
        .then(() => chmod(file + suffix, 0o600))
        .catch(ignoring('ENOENT'))
        .catch(noRoomForCopy);
    }
    const database = openSqliteDatabase(volume, file);
    return { ...database, close: () => database.close().finally(remove) };
  } catch (error) {
    await remove();
    throw error;
  }
}

function noRoomForCopy(error: unknown): never {
  if (codeOf(error) !== 'ENOSPC') throw error;
  throw new AlbumenError(
    'library-full',
    `The library cannot be written to, and ${tmpdir()} has no room for a copy of its database.`,
    'Make room there, or set TMPDIR to a folder on another disk.',
    { cause: error },
  );
}

/** The same storage, answering every write with the reason why it cannot be done. */
export function refusingWrites(storage: Storage, reason: unknown): Storage {
  const refuse = (): Promise<never> => Promise.reject(reason);
  const readOnly = ({ read, reconcile }: LoggedMetadata): LoggedMetadata => ({
    read,
    reconcile,
    write: refuse,
    addStaged: refuse,
    removePending: refuse,
  });
  return {
    ...storage,
    database: { ...storage.database, write: refuse, run: refuse },
    addWorkspace: refuse,
    workspace(ref): StoredWorkspace {
      const workspace = storage.workspace(ref);
      return {
        ...workspace,
        metadata: readOnly(workspace.metadata),
        notes: { ...workspace.notes, put: refuse },
      };
    },
  };
}
