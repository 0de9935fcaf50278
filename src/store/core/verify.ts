import pMap from 'p-map';
import { batchesOfFiles } from '../../common/batches.ts';
import { hasCode } from '../../shared/errors.ts';
import type { Changes, Verification } from '../../shared/library.ts';
import { changes } from './feed.ts';
import { BLOCK_SIZE } from './objects.ts';
import { reread } from './read.ts';
import type { Block } from './records.ts';
import type { Workspace } from './workspace.ts';

type Stored = Omit<Verification['damaged'][number], 'reason'> & { size: number };
type Listed = Stored & { damaged: boolean };

/** A library as `verifyEach` needs it, in this process or on a server. */
export interface Verifiable {
  changes(cursor: string | null): Promise<Changes>;
  reread(versionId: string): Promise<void>;
}

type OnProgress = (done: number, total: number) => void;

/** Enough to keep the disk busy while a block is hashed. */
const READS_AT_ONCE = 4;
/** Small enough that progress moves, and a stop is prompt. */
const BATCH = { files: 200, bytes: 8 * BLOCK_SIZE };

async function storedVersions(library: Pick<Verifiable, 'changes'>): Promise<Listed[]> {
  const stored = new Map<string, Listed>();
  for (let cursor: string | null = null, more = true; more; ) {
    const page = await library.changes(cursor);
    for (const { id: photoId, album, name, versions } of page.photos) {
      for (const version of versions) {
        const { id: versionId, state, size, damaged } = version;
        // A scan checks an archive's files, and knows one that has moved from one that is gone.
        if (state !== 'purged' && !version.archived)
          stored.set(versionId, { photoId, versionId, album, name, size, damaged });
      }
    }
    ({ cursor, more } = page);
  }
  return [...stored.values()];
}

export async function verify(workspace: Workspace, onProgress?: OnProgress): Promise<Verification> {
  await workspace.metadata.reconcile(true);
  const stored = await storedVersions({ changes: (cursor) => changes(workspace, cursor) });
  const whole = new Set<Listed>();
  let wholeSize = 0;
  async function check(batch: Listed[]): Promise<void> {
    for (const version of await wholeAmong(workspace, batch)) {
      wholeSize += version.size;
      onProgress?.(whole.add(version).size, stored.length);
    }
  }
  const small = stored.filter(({ size, damaged }) => size <= BLOCK_SIZE && !damaged);
  if (workspace.content.hashAll)
    await pMap(batchesOfFiles(small, BATCH), check, { concurrency: READS_AT_ONCE });

  // Only `reread` says what is wrong with a version, and sets or clears its `damaged`.
  const { checked, size, damaged } = await rereadEach(
    stored.filter((version) => !whole.has(version)),
    (versionId) => reread(workspace, versionId),
    (done) => onProgress?.(whole.size + done, stored.length),
  );
  return { checked: whole.size + checked, size: wholeSize + size, damaged };
}

/** Those of these versions whose one block is a whole object, and has its hash. */
async function wholeAmong({ metadata, content }: Workspace, versions: Listed[]): Promise<Listed[]> {
  const located = await metadata.read(async (records) => {
    const found: { version: Listed; block: Block }[] = [];
    for (const version of versions) {
      const [block, ...more] = await records.blocks(version.versionId);
      if (block?.size === version.size && block.objectSize === block.size && more.length === 0)
        found.push({ version, block });
    }
    return found;
  });
  const hashes = await content.hashAll?.(located.map(({ block }) => block));
  return located.filter(({ block }, index) => hashes?.[index] === block.sha256).map(({ version }) => version);
}

export async function verifyEach(library: Verifiable, onProgress?: OnProgress): Promise<Verification> {
  return rereadEach(await storedVersions(library), (versionId) => library.reread(versionId), onProgress);
}

export async function rereadEach(
  stored: Stored[],
  rereadOne: Verifiable['reread'],
  onProgress?: OnProgress,
): Promise<Verification> {
  const verification: Verification = { checked: 0, size: 0, damaged: [] };
  let done = 0;

  async function check({ photoId, versionId, album, name, size }: Stored): Promise<void> {
    try {
      await rereadOne(versionId);
    } catch (error) {
      // Purged since it was listed.
      if (hasCode(error, 'stale')) return;
      if (!hasCode(error, 'damaged')) throw error;
      verification.damaged.push({ photoId, versionId, album, name, reason: error.message });
    }
    verification.checked++;
    verification.size += size;
  }

  const checkAndReport = (version: Stored): Promise<void> =>
    check(version).then(() => onProgress?.(++done, stored.length));
  await pMap(stored, checkAndReport, { concurrency: READS_AT_ONCE });
  return verification;
}
