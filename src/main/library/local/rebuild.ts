import { resolve } from 'node:path';
import { realSources } from '../../../common/sources.ts';
import { captureTimeOf } from '../../../media/capture-time.ts';
import { createMedia } from '../../../media/create-media.ts';
import { sniffExtension } from '../../../media/sniff.ts';
import type { Rebuilt } from '../../../shared/rebuilt.ts';
import { Volume } from '../../../store/disk/volume.ts';
import type { Adopting } from '../../../store/rebuild/adopt.ts';
import { albumNamesIn } from '../../../store/rebuild/album-names.ts';
import { holdsLibraryFiles, openMendingFolder } from '../../../store/rebuild/folder.ts';
import { type RebuildOptions, rebuild } from '../../../store/rebuild/rebuild.ts';
import type { Storage } from '../../../store/storage.ts';

/** Rebuilds the library in a folder. With a null `expectedId`, whichever is there. */
export async function rebuildFolder(
  folder: string,
  expectedId: string | null,
  options: Pick<RebuildOptions, 'onProgress'> = {},
): Promise<Rebuilt> {
  const location = resolve(folder);
  if (!holdsLibraryFiles(location)) throw new Volume(location).missing();
  const storage = await openMendingFolder(location, { expectedId, sources: realSources });
  return rebuildStorage(storage, { ...options, albumNames: albumNamesIn(location) }).finally(() =>
    storage.close(),
  );
}

export function rebuildStorage(
  storage: Storage,
  options: Omit<RebuildOptions, 'describe'>,
): Promise<Rebuilt> {
  const media = createMedia();
  const describe: Adopting['describe'] = async (content, known, mtime) => {
    const extension = (await sniffExtension(content)) ?? '';
    const name = known || `unnamed${extension}`;
    const { captured, width, height, marking } = await media.inspect(content, name);
    return marking ? null : { extension, width, height, ...captureTimeOf(captured, name, mtime) };
  };
  return rebuild(storage, { ...options, describe }).finally(() => media.close());
}
