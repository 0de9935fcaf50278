import { DAY } from './clock.ts';
import { begunAt, reclaim } from './objects.ts';
import type { Workspace } from './workspace.ts';

/** How long bytes may wait to be committed. */
export const GRACE_PERIOD = DAY;

/**
 * Removes the objects that are on record as released, or as staged and never committed. Any other object
 * stays, known or not. A staging is released first and commits check it, so a racing commit either comes
 * earlier and is seen here, or comes later and is refused.
 */
export async function sweep(workspace: Workspace): Promise<void> {
  const { metadata, sources } = workspace;
  // In both directions, so that a staging under a clock that ran ahead does not stay for years.
  const isAbandoned = (object: string): boolean => Math.abs(sources.now() - begunAt(object)) > GRACE_PERIOD;
  if ((await metadata.read((records) => records.pendingObjects('staged'))).some(isAbandoned)) {
    await metadata.write(async (transaction) => {
      for (const object of (await transaction.pendingObjects('staged')).filter(isAbandoned)) {
        await transaction.removeLooseBlock(object);
        await transaction.release(object);
      }
    });
  }
  await reclaim(workspace, await metadata.read((records) => records.pendingObjects('released')));
}
