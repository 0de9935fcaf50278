import { draftPhoto, longSideOf } from '../decode/photo-draft.ts';
import { draftPoster } from '../decode/poster-draft.ts';
import type { Content, NamedContent } from '../media.ts';
import { isVideo } from '../read/format.ts';
import { inspectStill } from '../read/inspect-still.ts';
import { withFile } from '../read/media-file.ts';
import { pictureDigestOf } from '../read/picture-digest.ts';
import { stampedPicture } from '../stamp.ts';

/** Large enough for rounding not to matter. */
const ANY_EDGE = 1e9;

/** Throws if the original has to be decoded, and cannot be. */
export async function keepsPicture(preview: Content, original?: NamedContent): Promise<boolean | 'unknown'> {
  const { digest, stamped, size } = await withFile(preview, (file) => {
    const { size, xmpSources } = inspectStill(file);
    return { digest: pictureDigestOf(file), stamped: stampedPicture(xmpSources), size };
  });
  if (!digest || !size) return false;
  if (stamped) return digest === stamped;
  if (!original) return 'unknown';
  const longSide = Math.max(size.width, size.height);
  const { jpeg } = await withFile(original.content, (file) =>
    isVideo(file.format)
      ? draftPoster(file, original.name, longSide)
      : // The first release gave a long picture no more than the preview size.
        draftPhoto(file, (longSide * ANY_EDGE) / longSideOf(inspectStill(file).size, ANY_EDGE)),
  );
  return digest === (await withFile(jpeg, pictureDigestOf));
}
