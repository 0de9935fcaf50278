import { sha256OfBlock } from '../../common/shared-hash.ts';
import type { Content } from '../../media/media.ts';
import { AlbumenError, hasCode } from '../../shared/errors.ts';
import { BLOCK_SIZE } from './objects.ts';
import type { Block, PhotoRecord } from './records.ts';
import { setDamaged } from './rules.ts';
import type { Records } from './stores.ts';
import {
  publish,
  requirePhotoOf,
  storedVersionOf,
  transact,
  versionOf,
  type Workspace,
} from './workspace.ts';

/** A version, and where its bytes were when it was looked up. */
interface Located {
  photo: PhotoRecord;
  versionId: string;
  first: Block;
  blocks: readonly Block[];
}

export function damage(how: string, cause?: unknown): AlbumenError {
  return new AlbumenError(
    'damaged',
    `The library's copy ${how}.`,
    'Back up a phone that still has the original, or restore the library from a backup.',
    { cause },
  );
}

export async function readBlock(
  workspace: Workspace,
  block: Block,
  scratch?: Uint8Array,
): Promise<Uint8Array> {
  const bytes = await workspace.content.read(block, scratch);
  if ((await sha256OfBlock(bytes)) !== block.sha256) throw damage('has been altered');
  return bytes;
}

async function locate(records: Records, versionId: string): Promise<Located> {
  const photo = await requirePhotoOf(records, versionId);
  const { size } = storedVersionOf(photo, versionId);
  const blocks = await records.blocks(versionId);
  const [first] = blocks;
  if (!first || blocks.reduce((sum, block) => sum + block.size, 0) !== size)
    throw damage('lacks some blocks');
  return { photo, versionId, first, blocks };
}

/** Records what a read found, unless the version was healed meanwhile: then returns where it is now. */
function recordFinding(workspace: Workspace, seen: Located, damaged: boolean): Promise<Located | undefined> {
  return transact(workspace, async (transaction) => {
    const now = await locate(transaction, seen.versionId);
    if (now.first.object !== seen.first.object) return now;
    const photo = setDamaged(now.photo, seen.versionId, damaged);
    if (photo !== now.photo) await publish(workspace, transaction, photo);
    return undefined;
  }).catch((error: unknown) => {
    // A library that cannot be written to is still read.
    if (!hasCode(error, 'library-full', 'library-unavailable')) throw error;
    return undefined;
  });
}

async function* readLocated(
  workspace: Workspace,
  located: Located,
  from = 0,
  scratch?: Uint8Array,
): AsyncIterable<Uint8Array> {
  for (const [index, block] of located.blocks.entries()) {
    if (index < from) continue;
    let bytes: Uint8Array;
    try {
      bytes = await readBlock(workspace, block, scratch);
    } catch (error) {
      if (!hasCode(error, 'damaged')) throw error;
      const healed = await recordFinding(workspace, located, true);
      if (!healed) throw error;
      return yield* readLocated(workspace, healed, index);
    }
    if (bytes.length > 0) yield bytes;
  }
}

/** With `scratch`, which has room for a block, each block may take the place of the one before. */
export async function* read(
  workspace: Workspace,
  versionId: string,
  scratch?: Uint8Array,
): AsyncIterable<Uint8Array> {
  const located = await workspace.metadata.read((records) => locate(records, versionId));
  yield* readLocated(workspace, located, 0, scratch);
}

/** The bytes from `start` up to `end`, which lie within the version. Whole blocks are read and checked. */
export async function* readRange(
  workspace: Workspace,
  versionId: string,
  start: number,
  end: number,
): AsyncIterable<Uint8Array> {
  const located = await workspace.metadata.read((records) => locate(records, versionId));
  const first = Math.floor(start / BLOCK_SIZE);
  let offset = first * BLOCK_SIZE;
  for await (const bytes of readLocated(workspace, located, first)) {
    yield bytes.subarray(Math.max(start - offset, 0), end - offset);
    offset += bytes.length;
    if (offset >= end) return;
  }
}

/** Reads a version through, and sets or clears `damaged` by what it finds. Rejects if it is damaged. */
export async function reread(workspace: Workspace, versionId: string): Promise<void> {
  const located = await workspace.metadata.read((records) => locate(records, versionId));
  for await (const _ of readLocated(workspace, located));
  if (versionOf(located.photo, versionId).damaged) await recordFinding(workspace, located, false);
}

/** Storage compares an object's size on any read, so one byte will do. Only a version that fails is read through. */
export async function checkSize(workspace: Workspace, versionId: string): Promise<void> {
  const { first } = await workspace.metadata.read((records) => locate(records, versionId));
  await workspace.content.read({ ...first, size: Math.min(first.size, 1) }).catch((error: unknown) => {
    if (!hasCode(error, 'damaged')) throw error;
    return reread(workspace, versionId);
  });
}

export async function borrow<T>(
  workspace: Workspace,
  versionId: string,
  use: (content: Content) => Promise<T>,
): Promise<T> {
  const { first } = await workspace.metadata.read((records) => locate(records, versionId));
  return workspace.content.lend(first.object, use);
}
