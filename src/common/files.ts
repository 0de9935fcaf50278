import { closeSync, fsync, linkSync, openSync, type Stats, utimesSync } from 'node:fs';
import { lstat, open, rename, unlink } from 'node:fs/promises';
import { promisify } from 'node:util';
import pLimit from 'p-limit';
import { sha256Of } from './sha256.ts';
import { codeOf, ignoring } from './system-errors.ts';

const flush = promisify(fsync);

const NO_HARD_LINKS = new Set(['EPERM', 'ENOTSUP', 'ENOSYS', 'EXDEV', 'EMLINK', 'EISDIR']);

/** Makes a folder's entries durable, where the system has a way to: Windows and some shares have none. */
export async function flushFolder(folder: string): Promise<void> {
  if (process.platform === 'win32') return;
  await flushAndClose(openSync(folder, 'r')).catch(ignoring('EINVAL', 'ENOTSUP'));
}

/** Closing a flushed file waits for nothing, and costs far less than a trip through the thread pool. */
export function flushAndClose(descriptor: number): Promise<void> {
  return flush(descriptor).finally(() => closeSync(descriptor));
}

export function statIfPresent(path: string): Promise<Stats | undefined> {
  return lstat(path).catch(ignoring('ENOENT', 'ENOTDIR'));
}

/** This and `tryLink` block, which costs a backup of small files less than trips through the thread pool. */
export function setMtime(path: string, seconds: number): void {
  // Node takes a negative number for the present, but not a date before 1970.
  const time = new Date(seconds * 1000);
  utimesSync(path, time, time);
}

/** Whether the path is a regular file with exactly this content. */
export async function holds(path: string, content: { size: number; sha256: string }): Promise<boolean> {
  const stats = await statIfPresent(path);
  if (!stats?.isFile() || stats.size !== content.size) return false;
  const scratch = Buffer.alloc(Math.min(content.size + 1, 1024 * 1024));
  return (await sha256Of(readThrough(path, scratch))) === content.sha256;
}

/** Each chunk takes the place of the one before. A stream would allocate a buffer for each. */
async function* readThrough(path: string, scratch: Uint8Array): AsyncIterable<Uint8Array> {
  await using file = await open(path);
  for (;;) {
    const { bytesRead } = await file.read(scratch);
    if (bytesRead === 0) return;
    yield scratch.subarray(0, bytesRead);
  }
}

export function tryLink(from: string, to: string): 'linked' | 'taken' | 'unsupported' {
  try {
    linkSync(from, to);
    return 'linked';
  } catch (error) {
    if (NO_HARD_LINKS.has(codeOf(error) ?? '')) return 'unsupported';
    return ignoring('EEXIST')(error) ?? 'taken';
  }
}

const oneRenameAtATime = pLimit(1);

/** Renames a file unless the new name is taken. Without hard links, checking and renaming are two steps. */
export async function moveToFreeName(from: string, to: string): Promise<boolean> {
  const outcome = tryLink(from, to);
  if (outcome === 'linked') await unlink(from);
  if (outcome !== 'unsupported') return outcome === 'linked';
  return oneRenameAtATime(async () => {
    if (await statIfPresent(to)) return false;
    await rename(from, to);
    return true;
  });
}
