import pMap from 'p-map';
import { hasCode } from '../../shared/errors.ts';
import type { Changes, Verification } from '../../shared/library.ts';
import { changes } from './feed.ts';
import { reread } from './read.ts';
import type { Workspace } from './workspace.ts';

type Stored = Omit<Verification['damaged'][number], 'reason'> & { size: number };

/** A library as `verifyEach` needs it, in this process or on a server. */
export interface Verifiable {
  changes(cursor: string | null): Promise<Changes>;
  reread(versionId: string): Promise<void>;
}

type OnProgress = (done: number, total: number) => void;

/** Enough to keep the disk busy while a block is hashed. */
const READS_AT_ONCE = 4;

async function storedVersions(library: Verifiable): Promise<Stored[]> {
  const stored = new Map<string, Stored>();
  for (let cursor: string | null = null, more = true; more; ) {
    const page = await library.changes(cursor);
    for (const { id: photoId, album, name, versions } of page.photos) {
      for (const version of versions) {
        const { id: versionId, state, size } = version;
        // A scan checks an archive's files, and knows one that has moved from one that is gone.
        if (state !== 'purged' && !version.archived)
          stored.set(versionId, { photoId, versionId, album, name, size });
      }
    }
    ({ cursor, more } = page);
  }
  return [...stored.values()];
}

export async function verify(workspace: Workspace, onProgress?: OnProgress): Promise<Verification> {
  await workspace.metadata.reconcile(true);
  return verifyEach(
    { changes: (cursor) => changes(workspace, cursor), reread: (versionId) => reread(workspace, versionId) },
    onProgress,
  );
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

  async function check({ size, ...version }: Stored): Promise<void> {
    try {
      await rereadOne(version.versionId);
    } catch (error) {
      // Purged since it was listed.
      if (hasCode(error, 'stale')) return;
      if (!hasCode(error, 'damaged')) throw error;
      verification.damaged.push({ ...version, reason: error.message });
    }
    verification.checked++;
    verification.size += size;
  }

  const checkAndReport = (version: Stored): Promise<void> =>
    check(version).then(() => onProgress?.(++done, stored.length));
  await pMap(stored, checkAndReport, { concurrency: READS_AT_ONCE });
  return verification;
}
