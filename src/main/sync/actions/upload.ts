import { editTimeOf } from '../../../media/capture-time.ts';
import { isDeleted, isUnapproved } from '../../../shared/photo.ts';
import type { UploadAction } from '../../db/action.ts';
import type { Job } from '../../db/jobs.ts';
import { albumFor } from '../album-names.ts';
import { keepEdit, liveBase, storedEdit } from '../apply/edits.ts';
import type { Done, JobContext } from '../apply/job.ts';
import { alreadyThere } from '../apply/originals.ts';
import { send } from '../apply/send.ts';
import { isSafe } from '../catalogue.ts';
import { newPhotoTime } from '../dates/new-photo.ts';
import { stale } from '../failures.ts';
import { deletedFinding } from '../marking.ts';
import { nameOf } from '../paths.ts';
import { hold } from './quarantine.ts';
import { uploadSidecar } from './sidecar.ts';

export async function upload(context: JobContext, job: Job<UploadAction>): Promise<Done> {
  const { action } = job;
  if (action.sidecarOf) return uploadSidecar(context, job, action.sidecarOf);
  const { file, heals, completes, deliberate, edit, storedAs } = action;
  if (storedAs) return keepEdit(context, action, await storedEdit(context, action, storedAs), edit?.state);
  return send(context, job, async (pulled) => {
    const { sha256, facts, commit } = pulled;
    if (heals) return commit({ kind: 'heal', versionId: heals });

    const copy = context.uploaded.get(sha256) ?? context.follower.catalogue.best(sha256);
    const name = nameOf(file.path);
    const taken = newPhotoTime(context, action, facts);
    const libraryAlbum = albumFor(action, copy && isSafe(copy) ? copy.photo : taken);
    if (copy && isSafe(copy)) {
      if (isUnapproved(copy.version) && (edit || deliberate))
        return keepEdit(context, action, copy, edit?.state);
      // An edit that is only being stored was not shown as joining an album.
      if (copy.version.state === 'current' && !edit)
        await context.library.join?.(copy.photo.id, libraryAlbum, nameOf(file.path));
      return alreadyThere(context, file.path, copy);
    }
    if (edit) {
      const photoId = liveBase(context, edit.of).photo.id;
      const captured = editTimeOf(facts);
      return commit({ kind: 'edit', photoId, baseVersion: edit.of, captured, state: edit.state });
    }
    if (copy && !deliberate) {
      if (isDeleted(copy.version))
        return hold(context, file, sha256, deletedFinding(copy, context.follower.catalogue, name), 'skipped');
      throw stale('copy-damaged-since');
    }
    if (completes) {
      const { photo, version } = liveBase(context, completes);
      if (version.state !== 'current') throw stale('received-changed');
      return commit({
        kind: 'version',
        photoId: photo.id,
        baseVersion: completes,
        captured: editTimeOf(facts),
      });
    }
    const held = !deliberate && (await context.holdIfPreview(pulled));
    return held || commit({ kind: 'photo', album: libraryAlbum, name, ...taken });
  });
}
