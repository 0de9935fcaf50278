import { resolve } from 'node:path';
import { realSources, type Sources } from '../../../common/sources.ts';
import type { Library, Verification } from '../../sync/library.ts';
import { inProcessLibrary } from '../in-process.ts';
import { openLocalWorkspace } from './local-workspace.ts';

export interface LocalLibraryOptions {
  /** The library that must be there. Null opens whichever is, or else creates one. */
  expectedId: string | null;
  sources?: Sources;
}

/** The library in a folder on this computer. */
export async function openLocalLibrary(folder: string, options: LocalLibraryOptions): Promise<Library> {
  const location = resolve(folder);
  const { expectedId, sources = realSources } = options;
  const { workspace, albums, close } = await openLocalWorkspace(location, expectedId, sources);
  const library = inProcessLibrary(workspace, location, close);
  await albums.retry();
  return {
    ...library,
    async cleanUp(): Promise<void> {
      await albums.retry();
      await library.cleanUp();
    },
    async verify(onProgress?: (done: number, total: number) => void): Promise<Verification> {
      const verification = await library.verify(onProgress);
      await albums.repair();
      return verification;
    },
  };
}
