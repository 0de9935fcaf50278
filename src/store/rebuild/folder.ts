import { existsSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { flushFolder } from '../../common/files.ts';
import type { Sources } from '../../common/sources.ts';
import { SQLITE_SUFFIXES } from '../../common/sqlite.ts';
import { ignoring } from '../../common/system-errors.ts';
import { NeedsRebuilding } from '../../shared/errors.ts';
import { claimFolder } from '../disk/claims.ts';
import { DiskLog } from '../disk/disk-log.ts';
import { type FolderOptions, type FolderStorage, openFolder } from '../disk/folder-storage.ts';
import { Volume } from '../disk/volume.ts';
import { loggedName } from '../log/entry.ts';
import { DEFAULT_WORKSPACE, insertWorkspace } from '../sql/workspaces.ts';
import { openSqliteDatabase } from '../sqlite/sqlite-database.ts';

/** Opens a library folder. A database or marker that is lost or damaged is made anew, and the old one kept. */
export async function openMendingFolder(folder: string, options: FolderOptions): Promise<FolderStorage> {
  const volume = new Volume(folder);
  const { expectedId, sources } = options;
  let release: (() => void) | undefined;
  try {
    if (existsSync(volume.path())) release = claimFolder(volume);
    await setAsideIfDamaged(volume, sources);
    // Without its marker, the database is asked which library it is.
    const sound = await openIfSound(folder, { ...options, expectedId: volume.readId() && expectedId });
    if (sound) return sound;
    const id =
      volume.readId() ?? (await ownLogged(volume)) ?? expectedId ?? options.first?.id ?? sources.newId();
    await setAside(volume, 'library.db', sources);
    await startDatabase(volume, id, sources);
    return { ...(await openFolder(folder, { expectedId: id, sources })), isRebuilt: true };
  } catch (error) {
    throw volume.explain(error);
  } finally {
    release?.();
  }
}

/** Whether anything that a library could be rebuilt from is there. */
export function holdsLibraryFiles(folder: string): boolean {
  const volume = new Volume(folder);
  return ['library.json', 'log', 'originals'].some((name) => existsSync(volume.path(name)));
}

async function setAsideIfDamaged(volume: Volume, sources: Sources): Promise<void> {
  try {
    volume.readId();
  } catch (error) {
    if (!(error instanceof NeedsRebuilding)) throw error;
    await setAside(volume, 'library.json', sources);
  }
}

/** Opening also logs whatever a damaged database can still be read for. */
async function openIfSound(folder: string, options: FolderOptions): Promise<FolderStorage | undefined> {
  let storage: FolderStorage | undefined;
  try {
    storage = await openFolder(folder, options);
    const check = 'select integrity_check as finding from pragma_integrity_check limit 1';
    if ((await storage.database.get<{ finding: string }>(check))?.finding === 'ok') return storage;
  } catch (error) {
    if (!(error instanceof NeedsRebuilding)) {
      await storage?.close();
      throw error;
    }
  }
  await storage?.close();
  return undefined;
}

/** Every workspace but the folder's own has a folder for its objects. */
async function ownLogged(volume: Volume): Promise<string | undefined> {
  const others = await volume.foldersIn('workspaces');
  return (await volume.foldersIn('log')).find((id) => !others.includes(id));
}

async function setAside(volume: Volume, name: string, sources: Sources): Promise<void> {
  const kept = `${name}.damaged-${Math.floor(sources.now())}`;
  // The file itself goes last, so that a new database never meets the old one's write-ahead log.
  for (const suffix of SQLITE_SUFFIXES) {
    await rename(volume.path(name + suffix), volume.path(kept + suffix)).catch(ignoring('ENOENT'));
  }
  await flushFolder(volume.path());
}

/** An empty database is only one that is far behind its log, so opening does the rest, however often it is cut short. */
async function startDatabase(volume: Volume, id: string, sources: Sources): Promise<void> {
  const name = (await loggedName(new DiskLog(volume, id))) ?? DEFAULT_WORKSPACE;
  const database = openSqliteDatabase(volume);
  await database
    .write(null, (sql) => insertWorkspace(sql, { id, name, quota: null }, sources.now()))
    .finally(() => database.close());
  await volume.writeId(id);
}
