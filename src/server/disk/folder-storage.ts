import { existsSync, statSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { flushFolder } from '../../common/files.ts';
import type { Sources } from '../../common/sources.ts';
import { ignoring } from '../../common/system-errors.ts';
import { AlbumTree } from '../albums/album-tree.ts';
import type { Database } from '../sql/database.ts';
import { metadataOf } from '../sql/metadata.ts';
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
import { DiskContent } from './disk-content.ts';
import { diskName } from './names.ts';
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
  readonly albums: AlbumTree;
}

/** Opens a library folder. */
export async function openFolder(folder: string, options: FolderOptions): Promise<FolderStorage> {
  const { expectedId, sources } = options;
  const volume = new Volume(folder);
  let database: Database | undefined;
  try {
    const id = volume.readId();
    if (expectedId !== null && id !== expectedId) throw volume.missing();
    if (id === null) await volume.create();
    // A new database would take any originals that are there for leftovers, and clean them up.
    const isNew = id === null && !existsSync(volume.path('originals'));
    if (!isNew && !statSync(volume.database, { throwIfNoEntry: false })?.size)
      throw volume.broken('library.db');

    database = openSqliteDatabase(volume);
    // The marker is written last, so a creation that was cut short is taken up again. Two processes that
    // create at once both settle on the oldest workspace.
    if (isNew) {
      const first = options.first ?? { id: sources.newId(), name: DEFAULT_WORKSPACE, quota: null };
      await database.write(null, (sql) => insertWorkspace(sql, first, sources.now()));
    }
    const own = await (id === null ? oldestWorkspace(database) : findWorkspace(database, 'id', id));
    if (!own) throw volume.broken('library.db');
    if (id === null) await volume.writeId(own.id);
    volume.hold(own.id);
    return storageOn(volume, database, own, sources);
  } catch (error) {
    await database?.close();
    throw volume.explain(error);
  }
}

function storageOn(volume: Volume, database: Database, own: WorkspaceRef, sources: Sources): FolderStorage {
  const content = new DiskContent(volume, volume.path('originals'), 'dated');
  const metadata = metadataOf(database, own.key, sources);
  const albums = new AlbumTree({ id: own.id, metadata, content, sources }, volume, content);
  const folderOf = (id: string): string => volume.path('workspaces', diskName(id));

  const workspace: Storage['workspace'] = ({ key, id }, guard) => ({
    key,
    id,
    sources,
    metadata: metadataOf(database, key, sources, guard),
    ...(key === own.key
      ? { content, follower: albums }
      : { content: new DiskContent(volume, folderOf(id), 'flat') }),
  });

  async function makeFolder(id: string): Promise<void> {
    volume.assertPresent();
    for (const folder of [volume.path('workspaces'), folderOf(id)])
      await mkdir(folder).catch(ignoring('EEXIST'));
    await Promise.all([volume.path(), volume.path('workspaces')].map(flushFolder));
  }

  return {
    location: volume.folder,
    database,
    sources,
    workspace,
    own: workspace(own),
    albums,
    async addWorkspace(added) {
      await makeFolder(added.id).catch((error: unknown) => Promise.reject(volume.explain(error)));
      return database.write(null, (sql) => insertWorkspace(sql, added, sources.now()));
    },
    check: async () => void (await oldestWorkspace(database)),
    async close() {
      await albums.close();
      await database.close();
    },
  };
}
