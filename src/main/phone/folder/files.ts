import { createHash } from 'node:crypto';
import { constants, type Stats } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import type { PhoneFile } from '../../../shared/phone.ts';
import type { Algorithm } from '../../sync/phone.ts';

/** Small enough that hashing one never holds up the event loop for more than a few milliseconds. */
const CHUNK = 512 * 1024;

export function errnoOf(error: unknown): string | undefined {
  return error instanceof Error && 'syscall' in error ? (error as NodeJS.ErrnoException).code : undefined;
}

export function isAbsence(error: unknown): boolean {
  return errnoOf(error) === 'ENOENT' || errnoOf(error) === 'ENOTDIR';
}

export function phoneFileOf(path: string, stats: Stats): PhoneFile {
  return {
    path,
    size: stats.size,
    mtime: Math.floor(stats.mtimeMs / 1000),
    ctime: Math.floor(stats.ctimeMs / 1000),
  };
}

export function isUntouched(before: Stats, after: Stats | undefined): boolean {
  return (['ino', 'size', 'mtimeMs', 'ctimeMs'] as const).every((key) => before[key] === after?.[key]);
}

/** Never follows a link, nor waits on a pipe. */
export function openToRead(file: string): Promise<FileHandle> {
  return open(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
}

/** Up to `length` leading bytes, each chunk in a buffer of its own. */
export async function* chunksOf(handle: FileHandle, length: number): AsyncGenerator<Buffer> {
  for (let position = 0; position < length; ) {
    const buffer = Buffer.alloc(Math.min(CHUNK, length - position));
    const { bytesRead } = await handle.read(buffer, 0, buffer.length, position);
    if (bytesRead === 0) return;
    position += bytesRead;
    yield buffer.subarray(0, bytesRead);
  }
}

/** A regular file's hash, with its stats from before the first byte was read. */
export async function hashFile(
  file: string,
  algorithm: Algorithm = 'sha256',
): Promise<{ digest: string; stats: Stats } | undefined> {
  await using handle = await openToRead(file);
  const stats = await handle.stat();
  if (!stats.isFile()) return undefined;
  const hash = createHash(algorithm);
  for await (const chunk of chunksOf(handle, stats.size)) hash.update(chunk);
  return { digest: hash.digest('hex'), stats };
}
