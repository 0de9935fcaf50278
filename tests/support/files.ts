import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';

export const CAMERA = 'DCIM/Camera';
/** An mtime that no keep rule covers. */
export const LONG_AGO = 1_600_000_000;

export type Files = Record<string, Uint8Array | string>;

export const sha256 = (bytes: Uint8Array | string) => hash('sha256', bytes);

export const hashesOf = (files: Files) =>
  Object.fromEntries(Object.entries(files).map(([name, bytes]) => [name, sha256(bytes)]));

/** Writes a file, and the folders above it. `mtime` is in seconds. */
export function writeAt(dir: string, path: string, content: Uint8Array | string = '', mtime?: number) {
  const file = join(dir, path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
  if (mtime !== undefined) utimesSync(file, mtime, mtime);
}

/** At any depth. A folder that is missing has none. */
export function filesIn(folder: string) {
  const entries = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
}

/** What `read` finds in each file, its text unless told, by its path in the folder. */
export function treeOf(folder: string, read = (path: string): unknown => readFileSync(path, 'utf8')) {
  return Object.fromEntries(filesIn(folder).map((path) => [relative(folder, path), read(path)]));
}

export const hashesIn = (folder: string) => treeOf(folder, (path) => sha256(readFileSync(path)));
