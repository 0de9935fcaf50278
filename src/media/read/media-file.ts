import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { AlbumenError, causeOf } from '../../shared/errors.ts';
import { type Content, STAMP_REACH } from '../media.ts';
import { type Format, formatOf } from './format.ts';

/** An open file. Reads block, which suits a worker and spares a trip to the thread pool for each. */
export interface MediaFile {
  content: Content;
  size: number;
  format: Format;
  /** Its first `STAMP_REACH` bytes. */
  head: Buffer;
  /** Fewer bytes where the file ends sooner. */
  read(offset: number, length: number): Buffer;
}

export async function withFile<T>(content: Content, use: (file: MediaFile) => T | Promise<T>): Promise<T> {
  if (typeof content !== 'string') {
    const bytes = Buffer.from(content.buffer, content.byteOffset, content.length);
    return use(describe(content, bytes.length, (offset, length) => bytes.subarray(offset, offset + length)));
  }
  const descriptor = fromDisk(() => openSync(content, 'r'));
  try {
    const { size } = fstatSync(descriptor);
    const read = (offset: number, length: number): Buffer => {
      const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(length, size - offset)));
      return bytes.subarray(
        0,
        fromDisk(() => readSync(descriptor, bytes, 0, bytes.length, offset)),
      );
    };
    return await use(describe(content, size, read));
  } finally {
    closeSync(descriptor);
  }
}

function describe(content: Content, size: number, read: MediaFile['read']): MediaFile {
  const head = read(0, STAMP_REACH);
  return {
    content,
    size,
    head,
    format: formatOf(head),
    read: (offset, length) =>
      Math.min(offset + length, size) <= head.length
        ? head.subarray(offset, offset + length)
        : read(offset, length),
  };
}

function fromDisk<T>(action: () => T): T {
  try {
    return action();
  } catch (cause) {
    throw new AlbumenError(
      'file-unavailable',
      `A file on this computer could not be read (${causeOf(cause)}).`,
      'Check that its disk is connected, then try again.',
    );
  }
}
