import type { TrashAction } from '../action.ts';
import type { Done, JobContext } from '../apply/job.ts';

/** Sends a vanished original's photo to the trash. */
export async function trash(context: JobContext, action: TrashAction): Promise<Done> {
  await context.recheck(action);
  await context.library.trash(action.photoId, action.versionId, 'vanished');
  return {
    outcome: 'updated',
    reason: 'Deleted on the phone. The library’s copy is now in the trash.',
    record() {
      for (const asset of action.vanished) context.index.assets.forget(asset);
    },
  };
}
