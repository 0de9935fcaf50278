import type { JpegOptions } from 'sharp';
import type { CaptureTime } from '../../shared/photo.ts';
import { parseCaptureTime } from '../capture-time.ts';
import { inspectStill } from '../read/inspect-still.ts';
import type { MediaFile } from '../read/media-file.ts';
import { pngChunksOf } from '../read/png.ts';
import type { Draft } from './assemble.ts';
import { patchExif } from './exif-patch.ts';
import { HDR_TRANSFERS, keptProperties } from './photo-draft.ts';
import { openPicture } from './picture.ts';
import { exifOf } from './poster-draft.ts';
import { Refusal } from './refusal.ts';

/** Colour is kept for every pixel, since halving it smears coloured text. */
const SHARP_TEXT: JpegOptions = { quality: 85, chromaSubsampling: '4:4:4' };
const LONGEST_JPEG_SIDE = 65_500;

/** A PNG or WebP at its own size, whatever the preview size: scaling is what blurs text. `taken` is as for a photo. */
export async function draftScreenshot(file: MediaFile, taken?: CaptureTime): Promise<Draft> {
  const { marking, size, orientation, captured, xmpSources } = inspectStill(file);
  if (marking) throw new Refusal({ code: 'already-preview' });
  const properties = keptProperties(xmpSources);
  // The decoder shows neither of these: it gives an animated PNG's first frame, and takes HDR for sRGB.
  for (const { type, start } of file.format === 'png' ? pngChunksOf(file) : []) {
    if (type === 'acTL') throw new Refusal({ code: 'animated' });
    if (type === 'cICP' && HDR_TRANSFERS.includes(file.read(start + 1, 1)[0] ?? 0))
      throw new Refusal({ code: 'hdr' });
  }

  const picture = await openPicture(file, size, Infinity, { failOn: 'warning', ignoreIcc: true });
  const { exif, icc, space, hasAlpha, width, height, pages = 1 } = await picture.metadata();
  if (pages > 1) throw new Refusal({ code: 'animated' });
  if (Math.max(width, height) > LONGEST_JPEG_SIDE) throw new Refusal({ code: 'too-long-for-jpeg' });
  // Android gives every screenshot an alpha channel, so only its values tell.
  if (hasAlpha) {
    const alpha = await picture.clone().toColourspace('srgb').extractChannel('alpha').raw().toBuffer();
    if (!alpha.equals(Buffer.alloc(alpha.length, 0xff))) throw new Refusal({ code: 'transparent' });
  }
  const { data, info } = await picture
    .removeAlpha()
    .toColourspace(space === 'b-w' || space === 'grey16' ? 'b-w' : 'srgb')
    .jpeg(SHARP_TEXT)
    .toBuffer({ resolveWithObject: true });

  // A gallery reads a JPEG's date from EXIF alone, and a PNG may have had it as text.
  const time = captured ?? (taken && !exif ? parseCaptureTime(taken.takenAt, taken.takenOffset ?? '') : null);
  const tags =
    time && !exif?.includes(time.takenAt.replaceAll('-', ':').replace('T', ' ')) ? await exifOf(time) : exif;
  return {
    jpeg: data,
    exif: tags && patchExif(tags, info, orientation),
    icc,
    properties,
    captured: time,
    orientation,
  };
}
