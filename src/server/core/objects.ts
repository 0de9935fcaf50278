import { createHash, type Hash } from 'node:crypto';
import type { Block, Manifest } from './records.ts';
import type { Written } from './stores.ts';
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

/** Stores bytes as a new object, hashing them on the way. */
export async function writeObject(
  workspace: Workspace,
  bytes: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  size: number,
): Promise<Upload> {
  const { sweptBefore } = await workspace.metadata.read((records) => records.policy());
  // A cleanup under a clock that ran ahead must not bar every later upload.
  const object = `${Math.floor(Math.max(workspace.sources.now(), sweptBefore))}-${workspace.sources.newId()}`;
  const whole = createHash('sha256');
  const blocks: Block[] = [];
  // The first block's hash is the whole file's so far, so a file of one block is hashed once.
  let laterBlock: Hash | undefined;
  let taken = 0;

  function endBlock(): void {
    const offset = blocks.length * BLOCK_SIZE;
    const sha256 = (laterBlock ?? whole.copy()).digest('hex');
    blocks.push({ sha256, object, objectSize: size, offset, size: taken - offset });
    if (taken < size) laterBlock = createHash('sha256');
  }

  async function* hashed(): AsyncIterable<Uint8Array> {
    for await (let chunk of bytes) {
      if (taken + chunk.length > size) throw stale(`The file is longer than the expected ${size} bytes.`);
      while (chunk.length > 0) {
        const piece = chunk.subarray(0, BLOCK_SIZE - (taken % BLOCK_SIZE));
        chunk = chunk.subarray(piece.length);
        whole.update(piece);
        laterBlock?.update(piece);
        taken += piece.length;
        if (taken % BLOCK_SIZE === 0 || taken === size) endBlock();
        yield piece;
      }
    }
    if (taken !== size) throw stale(`The file ended after ${taken} of the expected ${size} bytes.`);
    if (size === 0) endBlock();
  }

  const written = await workspace.content.put(object, hashed(), size);
  return { ...written, object, manifest: { sha256: whole.digest('hex'), size, blocks } };
}

/** Removes those of these objects that no version refers to. None of them may be published later. */
export async function reclaim(workspace: Workspace, objects: Iterable<string>): Promise<void> {
  const needless = await workspace.metadata.read(async (records) => {
    const found: string[] = [];
    for (const object of new Set(objects)) if (!(await records.isPublished(object))) found.push(object);
    return found;
  });
  for (const object of needless) await workspace.content.remove(object);
}

/** For callers whose own work is done: what cannot be removed now is left to a later cleanup. */
export async function tryToReclaim(workspace: Workspace, objects: string[]): Promise<void> {
  if (objects.length > 0) await reclaim(workspace, objects).catch(() => {});
}
