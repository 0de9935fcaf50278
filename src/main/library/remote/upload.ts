import { createHash } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import pMap from 'p-map';
import prettyBytes from 'pretty-bytes';
import { batches } from '../../../common/batches.ts';
import { LIMITS } from '../../../server/protocol/limits.ts';
import { receivedReceipt } from '../../../server/protocol/schemas.ts';
import { AlbumenError, misuse } from '../../../shared/errors.ts';
import type { Commit, Receipt } from '../../../shared/library.ts';
import type { Staged } from '../../../store/core/commit.ts';
import { BLOCK_SIZE, hashBlocks } from '../../../store/core/objects.ts';
import type { Spool } from '../spool.ts';
import type { Client } from './client.ts';

const BLOCKS_AT_ONCE = 3;

/** Keeps the bytes on this computer. Nothing reaches the server until the engine decides to commit. */
export async function stage(
  client: Client,
  spool: Spool,
  source: AsyncIterable<Uint8Array>,
  size: number,
): Promise<Staged> {
  if (size > LIMITS.fileBytes) {
    const message = `The server takes files of at most ${prettyBytes(LIMITS.fileBytes, { binary: true })}.`;
    throw new AlbumenError('file-unavailable', message, 'Copy this one by hand.');
  }
  const whole = createHash('sha256');
  const { bytes, blocks } = hashBlocks(source, size, whole);
  const content = size <= BLOCK_SIZE ? await buffer(bytes) : await spool.write(bytes);
  let spentOn: string | undefined;

  /** Sends only what the server lacks, so a second attempt, or a later run, resumes. */
  async function sendBlocks(path: string): Promise<void> {
    const indexOf = new Map(blocks.map((sha256, index) => [sha256, index]));
    const sendBlock = async (sha256: string): Promise<void> => {
      const block = await spool.read(path, (indexOf.get(sha256) ?? 0) * BLOCK_SIZE, BLOCK_SIZE);
      await client.retrying(() => client.callOnce('putBlock', { sha256 }, block));
    };
    for (const asked of batches(blocks, LIMITS.listLength)) {
      const { missing } = await client.call('missingBlocks', { blocks: asked });
      await pMap(missing, sendBlock, { concurrency: BLOCKS_AT_ONCE });
    }
  }

  return {
    content,
    sha256: whole.digest('hex'),
    async commit(commit: Commit): Promise<Receipt> {
      if (spentOn !== undefined && spentOn !== commit.operationId) {
        throw misuse('These bytes are no longer staged.', 'Stage them again.');
      }
      if (typeof content === 'string') await sendBlocks(content);
      const attached = typeof content === 'string' ? undefined : content;
      const receipt = await client.callOnce('commit', { ...commit, size, blocks }, attached);
      spentOn = commit.operationId;
      return receivedReceipt(receipt);
    },
    async release(): Promise<void> {
      if (typeof content === 'string') await spool.remove(content);
    },
  };
}
