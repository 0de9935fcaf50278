import { join } from 'node:path';
import sharp from 'sharp';
import { openLocalLibrary } from '../../../src/main/library/local/local-library.ts';
import type { Library } from '../../../src/main/sync/library.ts';
import type { Receipt } from '../../../src/shared/library.ts';
import { bytesOf, follow } from '../../library/steps.ts';
import { hashesIn, sha256 } from '../../support/files.ts';
import { store } from '../../support/incident.ts';

/** Opens the library beside the window, as another computer would. */
export async function inLibrary<Result>(folder: string, work: (library: Library) => Promise<Result>) {
  const library = await openLocalLibrary(folder, { expectedId: null });
  try {
    return await work(library);
  } finally {
    await library.close();
  }
}

/** The state of every stored version, by the hash of its bytes as read from the disk. */
export function storedIn(folder: string): Promise<Record<string, string>> {
  return inLibrary(folder, async (library) => {
    const versions = (await follow(library)).photos.flatMap((photo) => photo.versions);
    const states = {};
    for (const { id, state } of versions.filter((version) => version.state !== 'purged')) {
      states[sha256(await bytesOf(library, id))] = state;
    }
    return states;
  });
}

export const albumIn = (folder: string, album: string) => hashesIn(join(folder, 'Albums', album));

export function storeEdit(
  library: Library,
  base: Pick<Receipt, 'photo' | 'versionId'>,
  bytes,
  source: string,
) {
  const edit = {
    kind: 'version',
    photoId: base.photo.id,
    baseVersion: base.versionId,
    captured: null,
  } as const;
  return store(library, bytes, edit, source);
}

export const cropped = (photo: Uint8Array, width: number, height: number) =>
  sharp(photo).extract({ left: 20, top: 20, width, height }).keepExif().jpeg({ quality: 92 }).toBuffer();

export const greyed = (photo: Uint8Array) =>
  sharp(photo).greyscale().keepExif().jpeg({ quality: 92 }).toBuffer();
