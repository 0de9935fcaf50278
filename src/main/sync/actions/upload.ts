import { isDeleted } from '../../../shared/photo.ts';
import type { Job } from '../../db/jobs.ts';
import { captureTimeOf } from '../../media/capture-time.ts';
import type { UploadAction } from '../action.ts';
import type { Done, JobContext } from '../apply/job.ts';
import { alreadyThere, send } from '../apply/send.ts';
import { isSafe } from '../catalogue.ts';
import { stale } from '../failures.ts';
import { deletedFinding } from '../marking.ts';
import { nameOf } from '../paths.ts';
import { hold } from './quarantine.ts';

export function upload(context: JobContext, job: Job<UploadAction>): Promise<Done> {
  const { file, libraryAlbum, heals, deliberate } = job.action;
  return send(context, job, async ({ sha256, facts, commit }) => {
    if (heals) return commit({ kind: 'heal', versionId: heals });

    const copy = context.arrivals.copies.get(sha256) ?? context.follower.catalogue.best(sha256);
    if (copy && isSafe(copy)) {
      if (copy.version.state === 'current') await context.library.join?.(copy.photo.id, libraryAlbum);
      return alreadyThere(context, file.path, copy);
    }
    if (copy && !deliberate) {
      if (isDeleted(copy.version)) return hold(context, file, sha256, deletedFinding(copy), 'skipped');
      throw stale('The library has a damaged copy of it.');
    }
    const name = nameOf(file.path);
    return commit({
      kind: 'photo',
      album: libraryAlbum,
      name,
      ...captureTimeOf(facts.captured, name, file.mtime),
    });
  });
}
