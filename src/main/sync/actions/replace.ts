import { editTimeOf } from '../../../media/capture-time.ts';
import { isUnapproved } from '../../../shared/photo.ts';
import type { ReplaceAction } from '../../db/action.ts';
import type { Job } from '../../db/jobs.ts';
import { approveEdit, liveBase, storedEdit } from '../apply/edits.ts';
import type { Done, JobContext } from '../apply/job.ts';
import { alreadyThere } from '../apply/originals.ts';
import { send } from '../apply/send.ts';
import { isSafe } from '../catalogue.ts';
import { stale } from '../failures.ts';

/** Stores an approved edit if the library lacks it. The old version is replaced only once the edit is confirmed. */
export async function replace(context: JobContext, job: Job<ReplaceAction>): Promise<Done> {
  const { action } = job;
  const { path, versionId, storedAs } = action;
  const { catalogue } = context.follower;
  const requireBase = (): string => {
    const base = liveBase(context, versionId);
    if (base.version.pins.length > 0) throw stale('original-pinned');
    return base.photo.id;
  };
  if (storedAs) {
    const edit = await storedEdit(context, action, storedAs);
    if (edit.version.state === 'declined') throw stale('edit-declined-since');
    if (isUnapproved(edit.version)) requireBase();
    return approveEdit(context, path, storedAs, 'updated');
  }
  return send(context, job, async ({ sha256, facts, commit }) => {
    const same = context.uploaded.get(sha256) ?? catalogue.best(sha256);
    const isStored = same && isSafe(same) && same.photo.id === catalogue.copy(versionId)?.photo.id;
    if (isStored && !isUnapproved(same.version)) return alreadyThere(context, path, same);
    const edit = { photoId: requireBase(), baseVersion: versionId, captured: editTimeOf(facts) };
    if (isStored && same.version.editOf === versionId)
      return approveEdit(context, path, same.version.id, 'updated');
    return commit(
      action.stored === undefined
        ? { kind: 'version', ...edit }
        : { kind: 'edit', ...edit, state: 'waiting' },
    );
  });
}
