import { execFileSync, spawnSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { onTestFinished, type TestContext } from 'vitest';
import { type LocalLibraryOptions, openLocalLibrary } from '../../src/main/library/local/local-library.ts';

export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'albumen-library-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Opens a library that is closed when the test ends. */
export async function openAt(folder: string, options: Partial<LocalLibraryOptions> = {}) {
  const library = await openLocalLibrary(folder, { expectedId: null, ...options });
  onTestFinished(() => library.close());
  return library;
}

export function filesIn(folder: string) {
  const entries = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
}

/** Each file's text, by its path in the folder. */
export function treeOf(folder: string) {
  return Object.fromEntries(
    filesIn(folder).map((path) => [relative(folder, path), readFileSync(path, 'utf8')]),
  );
}

export const albumsOf = (folder: string) => treeOf(join(folder, 'Albums'));

export const originalsOf = (folder: string) => filesIn(join(folder, '.albumen', 'originals'));

/** Writes into a file as it stands, read-only or not. */
export function writeInPlace(path: string, bytes: string | Uint8Array) {
  chmodSync(path, 0o644);
  writeFileSync(path, bytes);
}

/** Mounts a new, empty disk in memory on the folder until the test ends. Needs Linux and root. */
export function mountDisk({ skip }: TestContext, folder: string, megabytes: number) {
  if (!process.env.CI)
    skip(process.platform !== 'linux' || process.getuid() !== 0, 'Mounting a disk needs root on Linux');
  mkdirSync(folder, { recursive: true });
  execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${megabytes}m`, 'tmpfs', folder]);
  const unmount = () => void spawnSync('umount', ['--lazy', folder]);
  onTestFinished(unmount);
  return { unmount, makeReadOnly: () => execFileSync('mount', ['-o', 'remount,ro', folder]) };
}
