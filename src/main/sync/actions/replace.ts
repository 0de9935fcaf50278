import { isLive } from '../../../shared/photo.ts';
import type { Job } from '../../db/jobs.ts';
import type { ReplaceAction } from '../action.ts';
import type { Done, JobContext } from '../apply/job.ts';
import { alreadyThere, send } from '../apply/send.ts';
import { isSafe } from '../catalogue.ts';
import { stale } from '../failures.ts';

/** Sends an approved edit as a new version. The old one is retired only when this one is confirmed. */
export function replace(context: JobContext, job: Job<ReplaceAction>): Promise<Done> {
  const { path, versionId } = job.action;
  return send(context, job, async ({ sha256, facts, commit }) => {
    const { catalogue } = context.follower;
    const base = catalogue.copy(versionId);
    if (!base || !isLive(base.photo))
      throw stale('The photo has been deleted in the library since the review.');
    const same = context.arrivals.copies.get(sha256) ?? catalogue.best(sha256);
    if (same && isSafe(same) && same.photo.id === base.photo.id) return alreadyThere(context, path, same);
    if (base.version.pins.length > 0)
      throw stale('A preview has come to stand on the original since the review.');
    return commit({
      kind: 'version',
      photoId: base.photo.id,
      baseVersion: versionId,
      captured: facts.captured,
    });
  });
}
