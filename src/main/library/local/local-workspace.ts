import { existsSync, statSync } from 'node:fs';
import type { Sources } from '../../../common/sources.ts';
import { AlbumTree } from '../../../server/albums/album-tree.ts';
import type { Workspace } from '../../../server/core/workspace.ts';
import { DiskContent } from '../../../server/disk/disk-content.ts';
import { Volume } from '../../../server/disk/volume.ts';
import { SqliteMetadata } from '../../../server/sqlite/sqlite-metadata.ts';

export interface LocalWorkspace {
  workspace: Workspace;
  albums: AlbumTree;
  close(): Promise<void>;
}

/** The one workspace of a library folder. With `expectedId`, no other will do and none is created. */
export async function openLocalWorkspace(
  folder: string,
  expectedId: string | null,
  sources: Sources,
): Promise<LocalWorkspace> {
  const volume = new Volume(folder);
  let database: SqliteMetadata | undefined;
  try {
    const id = volume.readId();
    if (expectedId !== null && id !== expectedId) throw volume.missing();
    if (id === null) await volume.create();
    // A new database would take any originals that are there for leftovers, and clean them up.
    const originals = volume.path('originals');
    const isNew = id === null && !existsSync(originals);
    if (!isNew && !statSync(volume.database, { throwIfNoEntry: false })?.size)
      throw volume.broken('library.db');

    database = new SqliteMetadata(volume.database, volume);
    // The marker is written last, so a creation that was cut short is taken up again. Two processes that
    // create at once both settle on the oldest workspace.
    if (isNew && (await database.workspaces()).length === 0) await database.addWorkspace(sources.newId());
    const row = (await database.workspaces()).find((each) => id === null || each.id === id);
    if (!row) throw volume.broken('library.db');
    if (id === null) await volume.writeId(row.id);
    volume.hold(row.id);

    const content = new DiskContent(volume, originals);
    const stores: Workspace = { id: row.id, metadata: database.storeOf(row), content, sources };
    const albums = new AlbumTree(stores, volume, content);
    const close = async (): Promise<void> => {
      await albums.close();
      await database?.close();
    };
    return { workspace: { ...stores, follower: albums }, albums, close };
  } catch (error) {
    await database?.close();
    throw volume.explain(error);
  }
}
