import type { TrashAction } from '../../db/action.ts';
import type { Done, JobContext } from '../apply/job.ts';
import { stale } from '../failures.ts';

/** Sends a vanished original's photo to the trash, or only out of its album if another holds it. */
export async function trash(context: JobContext, action: TrashAction): Promise<Done> {
  await context.recheck(action);
  const { library } = context;
  const left = action.leaves && (await library.leave?.(action.photoId, action.leaves));
  if (!left && action.stays) throw stale('last-album');
  if (!left) await library.trash(action.photoId, action.versionId, 'vanished');
  return {
    outcome: 'updated',
    reason: left ? { code: 'removed-from-album' } : { code: 'trashed' },
    record() {
      for (const asset of action.vanished) context.index.assets.forget(asset);
    },
  };
}
