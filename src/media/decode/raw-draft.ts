import { extensionOf } from '../../shared/media-kind.ts';
import type { CaptureTime } from '../../shared/photo.ts';
import { parseCaptureTime } from '../capture-time.ts';
import { readRaw } from '../read/exiftool.ts';
import { inspectStill } from '../read/inspect-still.ts';
import { type MediaFile, withFile } from '../read/media-file.ts';
import type { Size } from '../read/still.ts';
import { type Draft, ENCODING } from './assemble.ts';
import { patchExif } from './exif-patch.ts';
import { keptProperties } from './photo-draft.ts';
import { limitPassedBy, openPicture, within } from './picture.ts';
import { exifOf } from './poster-draft.ts';
import { Refusal } from './refusal.ts';

/** About a phone screen's width. A JPEG with a shorter long side is a thumbnail, unless previews are that small. */
const SMALLEST_EDGE = 1024;

/**
 * From the largest JPEG that the camera put inside. That seldom has EXIF, and the raw file's own points all over
 * the file, so the date, place and camera are written anew. `taken` is the library's date.
 */
export async function draftRaw(
  file: MediaFile,
  name: string,
  edge: number,
  taken?: CaptureTime,
): Promise<Draft> {
  const limit = limitPassedBy(file, null);
  if (limit) throw new Refusal(limit);
  const own = file.format === 'tiff' ? inspectStill(file) : undefined;
  if (own?.marking) throw new Refusal({ code: 'already-preview' });
  const { jpegs, camera, orientation, clues } = await readRaw(file, extensionOf(name));
  const largest = await largestOf(jpegs);
  if (!largest) throw new Refusal({ code: 'raw-has-no-jpeg' });
  const { bytes, size } = largest;
  if (Math.max(size.width, size.height) < Math.min(edge, SMALLEST_EDGE))
    throw new Refusal({ code: 'raw-jpeg-tiny', size });

  const picture = await withFile(bytes, (jpeg) =>
    openPicture(jpeg, size, edge, { failOn: 'warning', ignoreIcc: true }),
  );
  const { icc } = await picture.metadata();
  const { data, info } = await within(picture, edge).jpeg(ENCODING).toBuffer({ resolveWithObject: true });
  const time = own?.captured ?? clues.written[0] ?? taken;
  const captured = time ? parseCaptureTime(time.takenAt, time.takenOffset ?? '') : null;
  const exif = await exifOf(captured, clues.place, camera);
  return {
    jpeg: data,
    exif: exif && patchExif(exif, info, orientation),
    icc,
    properties: keptProperties(own?.xmpSources ?? []),
    captured,
    orientation,
  };
}

async function largestOf(jpegs: Buffer[]): Promise<{ bytes: Buffer; size: Size } | undefined> {
  const sized = await Promise.all(
    jpegs.map((bytes) =>
      withFile(bytes, (jpeg) => {
        const size = jpeg.format === 'jpeg' && inspectStill(jpeg).size;
        return size ? [{ bytes, size }] : [];
      }),
    ),
  );
  return sized.flat().sort((a, b) => b.size.width * b.size.height - a.size.width * a.size.height)[0];
}
