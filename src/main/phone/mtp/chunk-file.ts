// Large chunks pass from the MTP process to the app through a nameless temporary file, which stays in the system's
// cache. In a message they would be copied twice more, in pieces of 64 kB.

import { randomUUID } from 'node:crypto';
import { openSync, readSync, unlinkSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { attempt } from '../../../shared/attempt.ts';
import { LARGEST_TRANSFER } from './session.ts';

/** The bytes themselves, or where they are in the file. */
export type SentChunk = Uint8Array | { position: number; length: number };

const SMALLEST = 64 * 1024;

/** Undefined where no temporary file can be made. */
export function openChunkFile(): number | undefined {
  return attempt(() => {
    const path = join(tmpdir(), `albumen-${randomUUID()}`);
    const file = openSync(path, 'wx+', 0o600);
    unlinkSync(path);
    return file;
  });
}

/** Gives a function that has a chunk in the file until `send` settles. One that the file does not take is sent itself. */
export function chunkSender(
  file: number,
): <T>(chunk: Uint8Array, send: (sent: SentChunk) => Promise<T>) => Promise<T> {
  const free: number[] = [];
  let places = 0;
  return async (chunk, send) => {
    const { length } = chunk;
    if (length < SMALLEST || length > LARGEST_TRANSFER) return send(chunk);
    const position = free.pop() ?? places++ * LARGEST_TRANSFER;
    try {
      const isWritten = attempt(() => writeSync(file, chunk, 0, length, position)) === length;
      return await send(isWritten ? { position, length } : chunk);
    } finally {
      free.push(position);
    }
  };
}

export function receiveChunk(file: number | undefined, sent: SentChunk): Uint8Array {
  if (sent instanceof Uint8Array) return sent;
  const { position, length } = sent;
  const chunk = Buffer.alloc(length);
  if (file === undefined || readSync(file, chunk, 0, length, position) !== length)
    throw new Error('A chunk is missing from the temporary file');
  return chunk;
}
