import { createReadStream } from 'node:fs';
import { join, resolve } from 'node:path';
import { realSources, type Sources } from '../../../common/sources.ts';
import type { Verification } from '../../../shared/library.ts';
import { searchVisibleFiles } from '../../../store/albums/file-search.ts';
import type { Survey } from '../../../store/albums/survey.ts';
import { contentsOf, listContents } from '../../../store/backup/contents.ts';
import type { Staged } from '../../../store/core/commit.ts';
import { versionOf } from '../../../store/core/workspace.ts';
import { openFolder } from '../../../store/disk/folder-storage.ts';
import { Volume } from '../../../store/disk/volume.ts';
import type { StoredWorkspace } from '../../../store/storage.ts';
import type { Library } from '../../sync/library.ts';
import { inProcessLibrary } from '../in-process.ts';

export interface LocalLibraryOptions {
  /** The library that must be there. Null opens whichever is, or else creates one. */
  expectedId: string | null;
  sources?: Sources;
}

export function holdsLibrary(folder: string): boolean {
  return new Volume(folder).readId() !== null;
}

/** The library in a folder on this computer. */
export async function openLocalLibrary(folder: string, options: LocalLibraryOptions): Promise<Library> {
  const location = resolve(folder);
  const { expectedId, sources = realSources } = options;
  const storage = await openFolder(location, { expectedId, sources });
  const { own, albums, close } = storage;
  const library = inProcessLibrary(own, location, close);
  await albums?.retry();
  let uploads = 0;

  /** The last upload under way waits for `Albums/`, so the tree is complete when a backup ends. */
  async function endUpload(): Promise<void> {
    if (--uploads === 0) await albums?.catchUp();
  }

  return {
    ...library,
    storage,
    archives: own.archives,
    ownArchives: own.archives,
    listPresent: () => listContents('versionId', (query) => contentsOf(storage.database, own, query)),
    capabilities: { ...library.capabilities, hashesWhileStaging: true },
    visibleFiles: () => ({
      find: searchVisibleFiles(location),
      async *read(path: string): AsyncIterable<Uint8Array> {
        yield* createReadStream(join(location, path));
      },
    }),
    ...(albums && {
      albumsFolder: albums,
      fileOf: async (photoId) => (await albums.fileOf(photoId)) ?? archivedFileOf(own, photoId),
      setAlbumsMode: (mode) => albums.setMode(mode),
    }),
    async stage(bytes: AsyncIterable<Uint8Array>, size: number): Promise<Staged> {
      uploads++;
      try {
        const staged = await library.stage(bytes, size);
        let released: Promise<void> | undefined;
        return { ...staged, release: () => (released ??= staged.release().then(endUpload)) };
      } catch (error) {
        await endUpload();
        throw error;
      }
    },
    async cleanUp(): Promise<void> {
      await albums?.protectInBackground();
      await library.cleanUp();
    },
    async verify(onProgress?: (done: number, total: number) => void): Promise<Verification> {
      const verification = await library.verify(onProgress);
      await albums?.repair(awaitedIn(await albums.survey()));
      return verification;
    },
  };
}

/** The paths of the photos' files that were saved over or moved. */
function awaitedIn({ files, moves, waiting }: Survey): Set<string> {
  const moved = moves.flatMap((move) => move.files.map(({ file }) => file));
  return new Set([...files, ...moved, ...waiting].map(({ path }) => path));
}

async function archivedFileOf(
  { metadata, archives }: StoredWorkspace,
  photoId: string,
): Promise<string | null> {
  const photo = await metadata.read((records) => records.photo(photoId));
  const head = photo && versionOf(photo, photo.versionId);
  return head?.archived && archives ? archives.locate(head) : null;
}
