import { createHash, type Hash } from 'node:crypto';
import { AlbumenError } from '../../shared/errors.ts';
import type { Block, Manifest } from './records.ts';
import type { BlockReader, Transaction, Written } from './stores.ts';
import { stale, type Workspace } from './workspace.ts';

export const BLOCK_SIZE = 4 * 1024 * 1024;

/** Bytes in an object of their own, which no version refers to yet. */
export interface Upload extends Written {
  object: string;
  manifest: Manifest;
}

/** When an object was begun, which is the first part of its name. NaN for any other name. */
export function begunAt(object: string): number {
  return Number(/^(\d+)-/.exec(object)?.[1]);
}

/** Makes an upload the bytes of a version, unless a cleanup has given it up. */
export async function attachUpload(
  transaction: Transaction,
  versionId: string,
  { object, manifest }: Upload,
): Promise<void> {
  if ((await transaction.takePending(object)) !== 'staged') {
    throw new AlbumenError(
      'transient',
      'The upload waited so long that it was cleaned up.',
      'Send it again.',
    );
  }
  await transaction.addBlocks(versionId, manifest.blocks);
}

/** Takes a version's bytes from it, and records the intent to remove them. Resolves with their objects. */
export async function releaseBytes(transaction: Transaction, versionId: string): Promise<string[]> {
  const objects = new Set((await transaction.blocks(versionId)).map(({ object }) => object));
  await transaction.removeBlocks(versionId);
  for (const object of objects) await transaction.release(object);
  return [...objects];
}

/** Where the blocks with these hashes lie in an object that holds them end to end. */
export function blocksOf(object: string, size: number, hashes: readonly string[]): Block[] {
  return hashes.map((sha256, index) => {
    const offset = index * BLOCK_SIZE;
    return { sha256, object, objectSize: size, offset, size: Math.min(size - offset, BLOCK_SIZE) };
  });
}

export interface Hashing {
  bytes: AsyncIterable<Uint8Array>;
  /** The SHA-256 of each block that has passed. */
  blocks: string[];
}

/**
 * Hashes bytes block by block as they pass, and insists on their number. `whole` is given them all: the
 * first block's hash is the whole file's so far, so a file of one block is hashed once.
 */
export function hashBlocks(
  source: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  size: number,
  whole?: Hash,
): Hashing {
  const blocks: string[] = [];
  let block = whole ?? createHash('sha256');
  let taken = 0;

  function endBlock(): void {
    blocks.push(block.copy().digest('hex'));
    if (taken < size) block = createHash('sha256');
  }

  async function* bytes(): AsyncIterable<Uint8Array> {
    for await (let chunk of source) {
      if (taken + chunk.length > size) throw stale(`The file is longer than the expected ${size} bytes.`);
      while (chunk.length > 0) {
        const piece = chunk.subarray(0, BLOCK_SIZE - (taken % BLOCK_SIZE));
        chunk = chunk.subarray(piece.length);
        block.update(piece);
        if (block !== whole) whole?.update(piece);
        taken += piece.length;
        if (taken % BLOCK_SIZE === 0 || taken === size) endBlock();
        yield piece;
      }
    }
    if (taken !== size) throw stale(`The file ended after ${taken} of the expected ${size} bytes.`);
    if (size === 0) endBlock();
  }

  return { bytes: bytes(), blocks };
}

/** Stores bytes as a new object, hashing them on the way. */
export async function writeObject(
  workspace: Workspace,
  source: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  size: number,
): Promise<Upload> {
  const object = await stageObject(workspace);
  const whole = createHash('sha256');
  const hashing = hashBlocks(source, size, whole);
  const written = await workspace.content.put(object, hashing.bytes, size);
  const blocks = blocksOf(object, size, hashing.blocks);
  return { ...written, object, manifest: { sha256: whole.digest('hex'), size, blocks } };
}

/** The same for bytes that `read` itself checks against these hashes as they pass. */
export async function writeHashedObject(
  workspace: Workspace,
  read: BlockReader,
  { sha256, size, blocks }: { sha256: string; size: number; blocks: readonly string[] },
  uncached = false,
): Promise<Upload> {
  const object = await stageObject(workspace);
  const { content } = workspace;
  const written = await (content.putBlocks?.(object, read, size, uncached) ??
    content.put(object, read(), size));
  return { ...written, object, manifest: { sha256, size, blocks: blocksOf(object, size, blocks) } };
}

async function stageObject({ sources, metadata }: Workspace): Promise<string> {
  const object = `${Math.floor(sources.now())}-${sources.newId()}`;
  await metadata.addStaged(object);
  return object;
}

/** Those of these objects that no version refers to. */
function unpublished(workspace: Workspace, objects: Iterable<string>): Promise<string[]> {
  return workspace.metadata.read(async (records) => {
    const found: string[] = [];
    for (const object of new Set(objects)) if (!(await records.isPublished(object))) found.push(object);
    return found;
  });
}

/** Removes the unpublished ones among these objects. None of them may be published later. */
export async function reclaim(workspace: Workspace, objects: Iterable<string>): Promise<void> {
  for (const object of await unpublished(workspace, objects)) {
    await workspace.content.remove(object);
    await workspace.metadata.removePending(object);
  }
}

/** For callers whose own work is done: what cannot be removed now is left to a later cleanup. */
export async function tryToReclaim(workspace: Workspace, objects: string[]): Promise<void> {
  if (objects.length > 0) await reclaim(workspace, objects).catch(() => {});
}
