import type { EmptiedTrash } from '../../main/sync/library.ts';
import { AlbumenError } from '../../shared/errors.ts';
import { begunAt, reclaim, tryToReclaim } from './objects.ts';
import type { Policy, VersionRecord } from './records.ts';
import * as rules from './rules.ts';
import { DAY, expiryOf, publish, transact, versionOf, type Workspace } from './workspace.ts';

/** How long bytes may wait to be committed. */
export const GRACE_PERIOD = DAY;
/** A sweep lists every object, so it is not repeated sooner than this. */
const SWEEP_INTERVAL = DAY / 24;
export const MAX_RETENTION_DAYS = 36_500;
/** Keeps each transaction short. */
const BATCH_SIZE = 200;

export function* batches<T>(items: readonly T[]): Iterable<T[]> {
  for (let start = 0; start < items.length; start += BATCH_SIZE) yield items.slice(start, start + BATCH_SIZE);
}

/** `isDue` is asked inside the transaction that purges. */
export async function purge(
  workspace: Workspace,
  versionIds: readonly string[],
  isDue: (version: VersionRecord, policy: Policy) => boolean = () => true,
): Promise<EmptiedTrash> {
  const emptied = { purged: 0, spared: 0, freed: 0 };
  for (const batch of batches([...new Set(versionIds)])) {
    const objects: string[] = [];
    await transact(workspace, async (transaction) => {
      const policy = await transaction.policy();
      for (const versionId of batch) {
        const before = await transaction.photoOf(versionId);
        const version = before && versionOf(before, versionId);
        if (!before || version?.state !== 'trashed' || !isDue(version, policy)) continue;
        const after = rules.purge(before, versionId);
        if (after === before) {
          emptied.spared++;
          continue;
        }
        for (const block of await transaction.blocks(versionId)) objects.push(block.object);
        await transaction.removeBlocks(versionId);
        await publish(workspace, transaction, after);
        emptied.purged++;
        emptied.freed += version.size;
      }
    });
    await tryToReclaim(workspace, objects);
  }
  return emptied;
}

export async function retention(workspace: Workspace): Promise<number | null> {
  return (await workspace.metadata.read((records) => records.policy())).retentionDays;
}

export async function setRetention(workspace: Workspace, days: number | null): Promise<void> {
  if (days !== null && !(Number.isInteger(days) && days >= 0 && days <= MAX_RETENTION_DAYS)) {
    throw new AlbumenError(
      'misuse',
      `The trash cannot keep things for ${days} days.`,
      `Choose a whole number from 0 to ${MAX_RETENTION_DAYS}.`,
    );
  }
  const trashed = await workspace.metadata.write(async (transaction) => {
    await transaction.setPolicy({ ...(await transaction.policy()), retentionDays: days });
    return transaction.trashedBy(Number.MAX_SAFE_INTEGER);
  });
  // Their expiry dates have changed, which clients learn only from the feed.
  for (const batch of batches(trashed)) {
    await transact(workspace, async (transaction) => {
      for (const versionId of batch) {
        const photo = await transaction.photoOf(versionId);
        if (photo) await publish(workspace, transaction, photo);
      }
    });
  }
}

export async function cleanUp(workspace: Workspace, sweepInterval?: number): Promise<void> {
  const now = workspace.sources.now();
  const expired = await workspace.metadata.read(async (records) => {
    const { retentionDays } = await records.policy();
    return retentionDays === null ? [] : records.trashedBy(now - retentionDays * DAY);
  });
  await purge(workspace, expired, (version, policy) => (expiryOf(version, policy) ?? Infinity) <= now);
  await sweepIfDue(workspace, sweepInterval);
}

export async function sweepIfDue(workspace: Workspace, interval = SWEEP_INTERVAL): Promise<void> {
  const { sweptBefore } = await workspace.metadata.read((records) => records.policy());
  const cutoff = Math.floor(workspace.sources.now() - GRACE_PERIOD);
  if (cutoff - sweptBefore >= interval) await sweep(workspace, cutoff);
}

/**
 * Removes unpublished objects begun before the cutoff. The cutoff is recorded first and commits check it,
 * so a racing commit either comes earlier and is seen here, or comes later and is refused.
 */
async function sweep(workspace: Workspace, cutoff: number): Promise<void> {
  await workspace.metadata.write(async (transaction) => {
    const policy = await transaction.policy();
    await transaction.setPolicy({ ...policy, sweptBefore: Math.max(policy.sweptBefore, cutoff) });
    for (const object of await transaction.looseObjects()) {
      if (begunAt(object) < cutoff) await transaction.removeLooseBlock(object);
    }
  });
  for await (const objects of workspace.content.list()) {
    for (const batch of batches(objects.filter((object) => begunAt(object) < cutoff))) {
      await reclaim(workspace, batch);
    }
  }
}
