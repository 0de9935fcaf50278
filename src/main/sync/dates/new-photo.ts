import { captureTimeOf, editTimeOf } from '../../../media/capture-time.ts';
import type { Facts } from '../../../media/media.ts';
import { mediaKindOf } from '../../../shared/media-kind.ts';
import type { CaptureTime } from '../../../shared/photo.ts';
import type { UploadAction } from '../../db/action.ts';
import { hashKeyOf } from '../../db/hashes.ts';
import type { JobContext } from '../apply/job.ts';
import { nameOf } from '../paths.ts';

/** The date of a phone's file that becomes a photo of its own. */
export function newPhotoTime(context: JobContext, action: UploadAction, facts: Facts): CaptureTime {
  const { file, libraryAlbum } = action;
  const { captured, instant, zoneUnknown } = facts;
  const known =
    editTimeOf(facts) ??
    editedPhoto(context, action) ??
    (zoneUnknown && instant && mediaKindOf(file.path) === 'video'
      ? context.zones().timeAt(instant, context.phone.info.name, libraryAlbum)
      : null);
  return captureTimeOf(known ?? captured, nameOf(file.path), file.mtime);
}

/** The photo that the scan found this file to be an edit of. */
function editedPhoto({ index, phone, follower }: JobContext, action: UploadAction): CaptureTime | undefined {
  const { path, sha256 } = action;
  const cached = sha256 ? index.hashes.among(hashKeyOf(phone.info), [path]).get(path) : undefined;
  if (cached?.sha256 !== sha256 || cached.comparison?.relation !== 'same') return undefined;
  return follower.catalogue.best(cached.comparison.against)?.photo;
}
