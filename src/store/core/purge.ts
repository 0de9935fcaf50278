import { batches } from '../../common/batches.ts';
import type { EmptiedTrash } from '../../shared/library.ts';
import { releaseBytes, tryToReclaim } from './objects.ts';
import type { Policy, VersionRecord } from './records.ts';
import * as rules from './rules.ts';
import { publish, transact, versionOf, type Workspace } from './workspace.ts';

/** Keeps each transaction short, and within what a full disk has in reserve. */
export const PURGED_AT_ONCE = 32;

/** `isDue` is asked inside the transaction that purges. */
export async function purge(
  workspace: Workspace,
  versionIds: readonly string[],
  isDue: (version: VersionRecord, policy: Policy) => boolean = () => true,
): Promise<EmptiedTrash> {
  const emptied = { purged: 0, spared: 0, freed: 0 };
  for (const batch of batches([...new Set(versionIds)], PURGED_AT_ONCE)) {
    const objects: string[] = [];
    workspace.content.releaseReserve?.();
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
        objects.push(...(await releaseBytes(transaction, versionId)));
        await publish(workspace, transaction, after);
        emptied.purged++;
        emptied.freed += version.archived ? 0 : version.size;
      }
    });
    await tryToReclaim(workspace, objects);
  }
  return emptied;
}
