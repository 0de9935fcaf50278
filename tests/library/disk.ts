import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { type LocalLibraryOptions, openLocalLibrary } from '../../src/main/library/local/local-library.ts';
import { filesIn, treeOf } from '../support/files.ts';

/** Opens a library that is closed when the test ends. */
export async function openAt(folder: string, options: Partial<LocalLibraryOptions> = {}) {
  const library = await openLocalLibrary(folder, { expectedId: null, ...options });
  onTestFinished(() => library.close());
  return library;
}

export const albumsOf = (folder: string) => treeOf(join(folder, 'Albums'));

export const originalsOf = (folder: string) => filesIn(join(folder, '.albumen', 'originals'));

/** Writes into a file as it stands, read-only or not. */
export function writeInPlace(path: string, bytes: string | Uint8Array) {
  chmodSync(path, 0o644);
  writeFileSync(path, bytes);
}
