import type { Rebuilt } from '../../shared/rebuilt.ts';
import { sidecarAlbumOf } from '../../shared/sidecars.ts';
import { unpublishedObjects } from '../sql/unpublished.ts';
import { listWorkspaces } from '../sql/workspaces.ts';
import { ensureWorkspace, type Storage } from '../storage.ts';
import { type Adopting, adopt } from './adopt.ts';

const LIVE_PHOTOS = `select count(*) as count from versions where state = 'current' and not exists (
  select 1 from photos
  where photos.workspace = versions.workspace and photos.id = versions.photo_id and album like '${sidecarAlbumOf('%')}'
)`;

export interface RebuildOptions extends Adopting {
  /** In files that no record speaks of. */
  onProgress?(done: number, total: number): void;
}

/** Makes the database hold all that the logs do, and gives a photo to each stored file that has none. */
export async function rebuild(storage: Storage, options: RebuildOptions): Promise<Rebuilt> {
  for (const id of await storage.storedWorkspaces()) {
    await ensureWorkspace(storage, { id, name: 'recovered', quota: null });
  }
  const report = { named: 0, unnamed: 0, failed: [] as Rebuilt['failed'] };
  for (const row of await storage.database.read(listWorkspaces)) {
    const workspace = storage.workspace(row);
    await workspace.metadata.reconcile(true);
    const objects = await Array.fromAsync(unpublishedObjects(storage, workspace));
    for (const [index, object] of objects.entries()) {
      const outcome = await adopt(workspace, object, options);
      if (typeof outcome === 'string') report[outcome]++;
      else if (outcome) report.failed.push({ file: object, reason: outcome.message });
      options.onProgress?.(index + 1, objects.length);
    }
    await workspace.follower?.catchUp();
  }
  const photos = (await storage.database.get<{ count: number }>(LIVE_PHOTOS))?.count ?? 0;
  return { replaced: storage.isRebuilt ?? false, photos, ...report };
}
