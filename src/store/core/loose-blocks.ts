// Uploading block by block, for clients of a server.

import { AlbumenError, hasCode, misuse } from '../../shared/errors.ts';
import type { Commit, Receipt } from '../../shared/library.ts';
import { commitUpload, receipt } from './commit.ts';
import { BLOCK_SIZE, tryToReclaim, type Upload, writeObject } from './objects.ts';
import { readBlock, reread } from './read.ts';
import type { Workspace } from './workspace.ts';

/** A file as its sender describes it. */
export interface Outline {
  size: number;
  /** The SHA-256 of each block, in order. */
  blocks: string[];
}

/** A block is garbled or gone, and its sender can put that right. */
export class Resend extends AlbumenError {
  constructor(message: string) {
    super('transient', message, 'Ask which blocks are missing, and send those.');
  }
}

export class Garbled extends Resend {
  constructor() {
    super('A block was garbled on the way.');
  }
}

async function writeBlock(workspace: Workspace, sha256: string, bytes: Uint8Array): Promise<Upload> {
  if (bytes.length > BLOCK_SIZE) {
    throw misuse(`A block holds at most ${BLOCK_SIZE} bytes.`, 'Send smaller blocks.');
  }
  const upload = await writeObject(workspace, [bytes], bytes.length);
  if (upload.manifest.sha256 === sha256) return upload;
  await tryToReclaim(workspace, [upload.object]);
  throw new Garbled();
}

export function missingBlocks(workspace: Workspace, hashes: string[]): Promise<string[]> {
  return workspace.metadata.read(async (records) => {
    const missing: string[] = [];
    for (const sha256 of new Set(hashes)) if (!(await records.findBlock(sha256))) missing.push(sha256);
    return missing;
  });
}

/** Keeps a block for the grace period. It need not be durable: a commit checks and copies it. */
export async function putBlock(workspace: Workspace, sha256: string, bytes: Uint8Array): Promise<void> {
  const { object } = await writeBlock(workspace, sha256, bytes);
  const block = { sha256, object, objectSize: bytes.length, offset: 0, size: bytes.length };
  try {
    await workspace.metadata.write((transaction) => transaction.addLooseBlock(block));
  } catch (error) {
    await tryToReclaim(workspace, [object]);
    throw error;
  }
}

/** Commits a file of one block, which came along with its commit. */
export async function commitBlock(
  workspace: Workspace,
  sha256: string,
  bytes: Uint8Array,
  commit: Commit,
): Promise<Receipt> {
  return commitUpload(workspace, await writeBlock(workspace, sha256, bytes), commit);
}

export async function dropLoose(workspace: Workspace, objects: string[]): Promise<void> {
  await workspace.metadata.write(async (transaction) => {
    for (const object of objects) {
      await transaction.removeLooseBlock(object);
      await transaction.release(object);
    }
  });
  await tryToReclaim(workspace, objects);
}

/** Blocks that the workspace has, checked, end to end. The objects of the loose ones are added to `loose`. */
export async function* assemble(
  workspace: Workspace,
  blocks: string[],
  loose: string[],
): AsyncIterable<Uint8Array> {
  for (const sha256 of blocks) {
    const found = await workspace.metadata.read((records) => records.findBlock(sha256));
    if (!found) throw new Resend(`The library lacks the block ${sha256}.`);
    const { block, versionId } = found;
    if (versionId === null) loose.push(block.object);
    yield await readBlock(workspace, block).catch(async (error: unknown) => {
      if (!hasCode(error, 'damaged')) throw error;
      // Either way, it is reported as missing from now on.
      if (versionId === null) await dropLoose(workspace, [block.object]);
      else await reread(workspace, versionId).catch(() => {});
      throw new Resend(`The library's copy of the block ${sha256} is damaged.`);
    });
  }
}

/**
 * Commits a file from blocks the workspace has. They are checked and copied end to end into a new object,
 * so a purge or a cleanup that takes one away meanwhile can fail this commit but never break its photo.
 */
export async function commitBlocks(workspace: Workspace, outline: Outline, commit: Commit): Promise<Receipt> {
  const earlier = await receipt(workspace, commit.operationId);
  if (earlier) return earlier;
  const loose: string[] = [];
  const upload = await writeObject(workspace, assemble(workspace, outline.blocks, loose), outline.size);
  const committed = await commitUpload(workspace, upload, commit);
  // The commit stands either way, and a later cleanup takes what is left.
  if (loose.length > 0) await dropLoose(workspace, loose).catch(() => {});
  return committed;
}
