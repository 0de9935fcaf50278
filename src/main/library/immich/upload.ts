import prettyBytes from 'pretty-bytes';
import { AlbumenError } from '../../../shared/errors.ts';
import type { Commit, Place } from '../../../shared/library.ts';
import { extensionOf } from '../../../shared/media-kind.ts';
import type { CaptureTime } from '../../../shared/photo.ts';
import { Unstorable } from '../../sync/failures.ts';
import type { Upload } from './api.ts';
import { instantOf, sidecarFor } from './records.ts';
import { isRefusal } from './refusals.ts';
import { requirePhoto, type Session } from './session.ts';

/** Sends one file, and explains a refusal that is about that file alone. */
export async function upload(
  session: Session,
  file: Pick<Upload, 'path' | 'size' | 'sha1'>,
  { destination, mtime, favourite = false, datedByFile }: Commit,
  { name, ...time }: Place & CaptureTime,
): Promise<{ id: string; created: boolean }> {
  const { api } = session;
  // Immich takes in the whole file before it refuses it.
  if (session.hasMetQuota && (await api.room()) < file.size) throw overQuota(file.size);
  const head =
    'photoId' in destination && (await api.asset(requirePhoto(session, destination.photoId).versionId));
  try {
    return await api.upload({
      ...file,
      name,
      createdAt: instantOf(time),
      modifiedAt: new Date(mtime * 1000),
      // An edit gets its photo's when it is approved.
      isFavorite: favourite && !head,
      visibility: head && head.visibility === 'archive' ? 'archive' : 'timeline',
      sidecar: datedByFile ? undefined : sidecarFor(time),
    });
  } catch (error) {
    if (!isRefusal(error, 400)) throw error;
    if (/unsupported file type/i.test(error.message))
      throw new Unstorable({ code: 'type-refused', extension: extensionOf(name) });
    if (!/quota/i.test(error.message)) throw error;
    session.hasMetQuota = true;
    throw overQuota(file.size);
  }
}

function overQuota(size: number): AlbumenError {
  const cause = `Its ${prettyBytes(size)} do not fit in what is left of your storage quota in Immich.`;
  return new AlbumenError('file-unavailable', cause, 'Raise the quota, or empty Immich’s trash.');
}
