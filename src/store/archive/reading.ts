// The calls that go through an archive in bulk. They block, which suits a worker. None of them writes.

import { createHash, hash } from 'node:crypto';
import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readSync,
  type Stats,
} from 'node:fs';
import { basename, sep } from 'node:path';
import type { Facts } from '../../media/media.ts';
import type { Skip } from '../../shared/archives.ts';
import { attempt } from '../../shared/attempt.ts';
import { mediaKindOf } from '../../shared/media-kind.ts';
import { isSidecarName } from '../../shared/sidecars.ts';
import { isClutter } from './clutter.ts';

/** Times are in milliseconds, as precise as the disk keeps them. */
export interface FileStats {
  size: number;
  mtime: number;
  ctime: number;
}

export interface ListedFile extends FileStats {
  name: string;
  /** Null for a photo or a video. */
  skip: Skip | null;
}

export interface Subfolder {
  name: string;
  device: number;
  /** Its device and file number, where the disk has such numbers. */
  inode: string | null;
}

export type Listing =
  | { kind: 'unreadable-folder' | 'library' }
  | {
      kind: 'listed';
      isEmpty: boolean;
      folders: Subfolder[];
      /** Changes with any file's name, size, mtime or ctime. */
      signature: string;
      /** Null if the signature is the one that was known. */
      files: ListedFile[] | null;
    };

export type Examined = (FileStats & { sha256: string; facts: Facts }) | 'unreadable' | 'being-written';
export type Found = FileStats | 'absent' | 'unreadable';

/** Without the last two, a link or a pipe that took a file's place would be followed or waited for. */
export const READ_ONLY = constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0);
/** Small enough to still be in the processor's cache when it is hashed. */
const chunk = Buffer.allocUnsafeSlow(256 * 1024);

export function statsOf({ size, mtimeMs, ctimeMs }: Stats): FileStats {
  return { size, mtime: mtimeMs, ctime: ctimeMs };
}

export function isSame(a: FileStats, b: FileStats): boolean {
  return a.size === b.size && a.mtime === b.mtime && a.ctime === b.ctime;
}

export function list(folders: readonly { path: string; signature: string | null }[]): Listing[] {
  return folders.map(
    ({ path, signature }) => attempt(() => listFolder(path, signature)) ?? { kind: 'unreadable-folder' },
  );
}

function statsOrUnknown(path: string): Stats | 'unknown' | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return 'unknown';
  }
}

function listFolder(path: string, known: string | null): Listing {
  const names = readdirSync(path);
  if (names.includes('.albumen') && existsSync([path, '.albumen', 'library.json'].join(sep)))
    return { kind: 'library' };
  const folders: Subfolder[] = [];
  const found: [string, Stats | 'unknown' | undefined][] = [];
  let described = '';
  for (const name of names) {
    if (isClutter(name)) continue;
    const stats = statsOrUnknown(path + sep + name);
    if (stats === 'unknown') {
      // It may be a file or a folder. As a folder it is reported, and as either it is not taken for deleted.
      folders.push({ name, device: -1, inode: null });
      found.push([name, stats]);
      described += `${name}//`;
    } else if (stats?.isDirectory()) {
      const hasNumber = stats.ino > 0 && Number.isSafeInteger(stats.ino);
      folders.push({ name, device: stats.dev, inode: hasNumber ? `${stats.dev}:${stats.ino}` : null });
      // A name that is not UTF-8 is read with a replacement character, and then names nothing.
    } else if (stats || name.includes('\uFFFD')) {
      found.push([name, stats]);
      described += `${name}/${stats?.size}/${stats?.mtimeMs}/${stats?.ctimeMs}/`;
    }
  }
  const signature = hash('sha1', described, 'base64');
  const files = signature === known ? null : found.map(([name, stats]) => listed(name, stats));
  return { kind: 'listed', isEmpty: names.length === 0, folders, signature, files };
}

function listed(name: string, stats: Stats | 'unknown' | undefined): ListedFile {
  if (typeof stats !== 'object')
    return { name, skip: stats ? 'unreadable' : 'misnamed', size: 0, mtime: 0, ctime: 0 };
  return { name, skip: skipOf(name, stats), ...statsOf(stats) };
}

function skipOf(name: string, stats: Stats): Skip | null {
  if (!stats.isFile()) return 'link';
  if (mediaKindOf(name)) return null;
  return isSidecarName(name) ? 'sidecar' : 'other';
}

export function stat(paths: readonly string[]): Found[] {
  return paths.map((path) => {
    try {
      return foundOf(lstatSync(path));
    } catch (error) {
      return whyNotFound(error);
    }
  });
}

export function foundOf(stats: Stats): Found {
  return stats.isFile() ? statsOf(stats) : 'absent';
}

export function whyNotFound(error: unknown): Found {
  const { code } = error as NodeJS.ErrnoException;
  return code === 'ENOENT' || code === 'ENOTDIR' ? 'absent' : 'unreadable';
}

export async function examine(
  paths: readonly string[],
  inspect: (path: string) => Promise<Facts> = inspectFile,
): Promise<Examined[]> {
  const examined: Examined[] = [];
  for (const path of paths)
    examined.push(await examineFile(path, inspect).catch(() => 'unreadable' as const));
  return examined;
}

async function examineFile(path: string, inspect: (path: string) => Promise<Facts>): Promise<Examined> {
  const descriptor = openSync(path, READ_ONLY);
  try {
    const opened = fstatSync(descriptor);
    if (!opened.isFile()) return 'unreadable';
    const digest = createHash('sha256');
    let size = 0;
    for (let length = -1; length !== 0 && size < opened.size; size += length) {
      length = readSync(descriptor, chunk, 0, chunk.length, size);
      digest.update(chunk.subarray(0, length));
    }
    const facts = await inspect(path);
    const stats = statsOf(lstatSync(path));
    if (size !== stats.size || !isSame(stats, statsOf(opened))) return 'being-written';
    return { ...stats, sha256: digest.digest('hex'), facts };
  } finally {
    closeSync(descriptor);
  }
}

/** Loaded when first needed, which a scan that finds nothing new never does. */
let mediaTasks: Promise<typeof import('../../media/read/tasks.ts')> | undefined;

async function inspectFile(path: string): Promise<Facts> {
  mediaTasks ??= import('../../media/read/tasks.ts');
  const { inspectAll, dateRare, readMarking } = await mediaTasks;
  const file = { content: path, name: basename(path) };
  const [quick] = await inspectAll([file]).catch(() => []);
  // Metadata that stops its parser must not hide a stamp.
  if (!quick) return { captured: null, width: null, height: null, marking: await readMarking(path) };
  const { dating, isRare, ...facts } = quick;
  return { ...facts, ...(isRare ? await dateRare(file).catch(() => dating) : dating) };
}
