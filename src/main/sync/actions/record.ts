import type { RecordAction } from '../../db/action.ts';
import type { Done, JobContext } from '../apply/job.ts';

/** `link`, `rename`, `markPreview` and `markOrphaned`. */
export async function record(context: JobContext, action: RecordAction): Promise<Done> {
  const { index, library } = context;
  const { asset, from, move, join, pin, unpin } = action;
  await context.recheck(action);
  if (pin && asset.versionId) await library.pin(asset.versionId, pin, { live: false });
  if (move) await library.move(move.photoId, move.from, move.to);
  if (join) await library.join?.(join.photoId, join.album, join.name);
  if (unpin)
    await library.unpin(unpin.versionId, { phoneId: asset.phoneId, previewSha256: unpin.previewSha256 });
  return {
    outcome: action.kind === 'link' ? 'already-there' : 'updated',
    reason: action.because,
    record() {
      if (from) index.assets.forget({ ...asset, path: from });
      index.assets.put(asset);
    },
  };
}
