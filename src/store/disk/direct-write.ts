// Writing past the system's file cache, which Linux allows. It is slower, but what is read back afterwards
// comes from the disk itself.

import * as fs from 'node:fs';
import { promisify } from 'node:util';
import { BLOCK_SIZE } from '../core/objects.ts';

/** A direct write's address in memory, its position and its length must be multiples of the sector size. */
const ALIGNMENT = 4096;
const WASM_PAGE = 64 * 1024;

const write = promisify(fs.write);

/** Undefined on a system without direct writes. A disk without them answers `EINVAL`. */
export const CREATE_DIRECT: number | undefined =
  process.platform === 'linux'
    ? fs.constants.O_WRONLY | fs.constants.O_CREAT | fs.constants.O_EXCL | fs.constants.O_DIRECT
    : undefined;

/**
 * Room for a block, shared so that another thread can hash it. WebAssembly's is the only memory that JavaScript
 * can get at the start of a page.
 */
export function alignedBuffer(): Uint8Array {
  const pages = BLOCK_SIZE / WASM_PAGE;
  try {
    return Buffer.from(new WebAssembly.Memory({ initial: pages, maximum: pages, shared: true }).buffer);
  } catch {
    // Where address space is limited. Direct writes are then refused, and ordinary ones take over.
    return Buffer.allocUnsafeSlow(BLOCK_SIZE);
  }
}

/** Writes a block by way of `scratch`, which it may already be in. The file then has padding after it. */
export async function writeDirect(
  file: number,
  block: Uint8Array,
  scratch: Uint8Array,
  position: number,
): Promise<void> {
  if (block.buffer !== scratch.buffer || block.byteOffset !== scratch.byteOffset) scratch.set(block);
  const length = Math.ceil(block.length / ALIGNMENT) * ALIGNMENT;
  scratch.fill(0, block.length, length);
  for (let done = 0; done < length; )
    done += (await write(file, scratch, done, length - done, position + done)).bytesWritten;
}
