import { existsSync, statSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { flushFolder } from '../../common/files.ts';
import { fillReserve, releaseReserveIfFull } from '../../common/reserve.ts';
import type { Sources } from '../../common/sources.ts';
import { ignoring } from '../../common/system-errors.ts';
import { AlbumTree } from '../albums/album-tree.ts';
import { archivesIn } from '../archive/in-folder.ts';
import type { LogStore } from '../core/stores.ts';
import { Logs } from '../log/logs.ts';
import type { Database } from '../sql/database.ts';
import {
  DEFAULT_WORKSPACE,
  findWorkspace,
  insertWorkspace,
  type NewWorkspace,
  oldestWorkspace,
  type WorkspaceRef,
} from '../sql/workspaces.ts';
import { openSqliteDatabase } from '../sqlite/sqlite-database.ts';
import type { Storage, StoredWorkspace } from '../storage.ts';
import { claimFolder } from './claims.ts';
import { DiskContent } from './disk-content.ts';
import { DiskLog } from './disk-log.ts';
import { diskNotes } from './disk-notes.ts';
import { isUnwritable } from './failures.ts';
import { diskName } from './names.ts';
import { openDatabaseCopy, refusingWrites } from './read-only.ts';
import { Volume } from './volume.ts';

export interface FolderOptions {
  /** The library that must be there. Null opens whichever is, or else creates one. */
  expectedId: string | null;
  sources: Sources;
  /** What a library that has to be created begins as, where it is to be a copy of another. */
  first?: NewWorkspace;
}

export interface FolderStorage extends Storage {
  /** The workspace that the folder is known by, and that `Albums/` shows. A server may add others. */
  readonly own: StoredWorkspace;
  /** Undefined if the folder cannot be written to. */
  readonly albums?: AlbumTree;
}

/** Opens a library folder. One that is read-only, or too full to open, is opened for reading. */
export async function openFolder(folder: string, options: FolderOptions): Promise<FolderStorage> {
  const volume = new Volume(folder);
  const id = await volume.requireId(options.expectedId).catch(volume.rethrow);
  // A new database would know nothing of any originals that are there.
  const isNew = id === null && !existsSync(volume.path('originals'));
  try {
    if (!isNew && !statSync(volume.database, { throwIfNoEntry: false })?.size)
      throw volume.broken('library.db');
    return await openWritable(volume, id, isNew, options);
  } catch (error) {
    const reason = volume.explain(error);
    if (id === null || !isUnwritable(reason)) throw reason;
    return openReadOnly(volume, id, options.sources, reason).catch(volume.rethrow);
  }
}

async function openWritable(
  volume: Volume,
  id: string | null,
  isNew: boolean,
  options: FolderOptions,
): Promise<FolderStorage> {
  if (id === null) await volume.create();
  else volume.assertWritable();
  releaseReserveIfFull(volume.reserve);
  const release = claimFolder(volume);
  try {
    const storage = await openClaimed(volume, id, isNew, options);
    return { ...storage, close: () => storage.close().finally(release) };
  } catch (error) {
    release();
    throw error;
  }
}

async function openClaimed(
  volume: Volume,
  id: string | null,
  isNew: boolean,
  { sources, first }: FolderOptions,
): Promise<FolderStorage> {
  const database = openSqliteDatabase(volume);
  try {
    // The marker is written last, so a creation that was cut short is taken up again. Two processes that
    // create at once both settle on the oldest workspace.
    if (isNew) {
      const workspace = first ?? { id: sources.newId(), name: DEFAULT_WORKSPACE, quota: null };
      await database.write(null, (sql) => insertWorkspace(sql, workspace, sources.now()));
    }
    const ref = await requireOwn(volume, database, id);
    if (volume.isOutdated()) await volume.writeId(ref.id);
    const { storage, content, catchUp } = storageOn(
      volume,
      database,
      ref,
      sources,
      (each) => new DiskLog(volume, each),
    );
    const albums = new AlbumTree(storage.workspace(ref), volume, content);
    await catchUp().catch((error: unknown) => albums.close().then(() => Promise.reject(error)));
    const { archives, close: closeArchives } = archivesIn(volume, {
      ...storage.workspace(ref),
      follower: albums,
    });
    const workspace: Storage['workspace'] = (wanted, guard) => ({
      ...storage.workspace(wanted, guard),
      ...(wanted.key === ref.key && { follower: albums, archives }),
    });
    if (!releaseReserveIfFull(volume.reserve)) fillReserve(volume.reserve);
    return {
      ...storage,
      workspace,
      own: workspace(ref),
      albums,
      async close() {
        await closeArchives();
        await albums.close();
        await database.close();
        if (volume.isPresent()) fillReserve(volume.reserve);
      },
    };
  } catch (error) {
    await database.close();
    throw error;
  }
}

async function openReadOnly(
  volume: Volume,
  id: string,
  sources: Sources,
  reason: unknown,
): Promise<FolderStorage> {
  const database = await openDatabaseCopy(volume);
  const unchangingLog = (workspaceId: string): LogStore => ({
    read: (from) => new DiskLog(volume, workspaceId).read(from),
    append: async () => {},
  });
  try {
    const ref = await requireOwn(volume, database, id);
    const { storage, catchUp } = storageOn(volume, database, ref, sources, unchangingLog);
    await catchUp();
    const readOnly = refusingWrites(storage, reason);
    const { archives, close } = archivesIn(volume, readOnly.workspace(ref), { readOnly: true });
    const workspace: Storage['workspace'] = (wanted) => ({
      ...readOnly.workspace(wanted),
      ...(wanted.key === ref.key && { archives }),
    });
    return { ...readOnly, workspace, own: workspace(ref), close: () => close().finally(readOnly.close) };
  } catch (error) {
    await database.close();
    throw error;
  }
}

async function requireOwn(volume: Volume, database: Database, id: string | null): Promise<WorkspaceRef> {
  const own = await (id === null ? oldestWorkspace(database) : findWorkspace(database, 'id', id));
  if (!own) throw volume.broken('library.db');
  return own;
}

/** `content` is that of the folder's own workspace. `catchUp` brings the database level with the log. */
function storageOn(
  volume: Volume,
  database: Database,
  own: WorkspaceRef,
  sources: Sources,
  logOf: (workspaceId: string) => LogStore,
): { storage: Storage; content: DiskContent; catchUp(): Promise<void> } {
  volume.hold(own.id);
  const content = new DiskContent(volume, volume.path('originals'), 'dated');
  const logs = new Logs(database, sources, logOf);
  const folderOf = (id: string): string => volume.path('workspaces', diskName(id));

  async function makeFolder(id: string): Promise<void> {
    volume.assertPresent();
    for (const folder of [volume.path('workspaces'), folderOf(id)].filter((each) => !existsSync(each)))
      await mkdir(folder).catch(ignoring('EEXIST'));
    await Promise.all([volume.path(), volume.path('workspaces')].map(flushFolder));
  }

  const shared = logs.storage(
    ({ key, id }) => (key === own.key ? content : new DiskContent(volume, folderOf(id), 'flat')),
    (id) => diskNotes(volume, id),
  );
  const storage: Storage = {
    location: volume.folder,
    ...shared,
    async addWorkspace(added) {
      await makeFolder(added.id).catch(volume.rethrow);
      return shared.addWorkspace(added);
    },
    storedWorkspaces: () => volume.foldersIn('workspaces'),
    check: async () => void (await oldestWorkspace(database)),
    close: () => database.close(),
  };
  async function catchUp(): Promise<void> {
    await logs.addWorkspaces(storage, await volume.foldersIn('log'));
    await logs.metadata(own).read(async () => {});
  }
  return { storage, content, catchUp };
}
