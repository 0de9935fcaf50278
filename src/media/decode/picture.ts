import sharp, { type Metadata, type Sharp, type SharpOptions } from 'sharp';
import type { Reason } from '../../shared/reasons.ts';
import { decodableJpeg } from '../read/jpeg.ts';
import type { MediaFile } from '../read/media-file.ts';
import type { Size } from '../read/still.ts';
import { openHeic } from './heic.ts';
import { Refusal } from './refusal.ts';

/** Admits the 200-megapixel photos of today's phones. */
const MOST_PIXELS = 250e6;
const MOST_BYTES = 256e6;

/** For each EXIF orientation, whether to mirror and then how far to turn. */
const UPRIGHT: Record<number, [mirror: boolean, angle: number]> = {
  2: [true, 0],
  3: [false, 180],
  4: [true, 180],
  5: [true, 270],
  6: [false, 90],
  7: [true, 90],
  8: [false, 270],
};

/** Why the picture is too large to decode, if it is. */
export function limitPassedBy(file: MediaFile, size: Size | null): Reason | null {
  if (size && size.width * size.height > MOST_PIXELS) return { code: 'too-many-pixels', limit: MOST_PIXELS };
  return file.size > MOST_BYTES ? { code: 'too-many-bytes', limit: MOST_BYTES } : null;
}

/** A still's pixels, with its EXIF orientation not yet applied. They may be reduced already, towards `edge`. */
export async function openPicture(
  file: MediaFile,
  size: Size | null,
  edge: number,
  options: SharpOptions,
): Promise<Sharp> {
  if (file.format === 'unknown') throw new Error('No decoder knows this format');
  const limit = limitPassedBy(file, size);
  if (limit) throw new Refusal(limit);
  if (file.format === 'heic') return openHeic(file, edge, MOST_PIXELS);
  const bytes = file.format === 'jpeg' ? decodableJpeg(file) : file.read(0, file.size);
  return sharp(bytes, { ...options, limitInputPixels: MOST_PIXELS });
}

export function within(picture: Sharp, edge: number): Sharp {
  return picture.resize(edge, edge, { fit: 'inside', withoutEnlargement: true });
}

export function upright(picture: Sharp, orientation: number): Sharp {
  const [mirror, angle] = UPRIGHT[orientation] ?? [false, 0];
  return picture.flop(mirror).rotate(angle);
}

/** sharp writes EXIF and profiles only into a picture, so it is given one pixel to write them into. */
export async function encodedMetadata(attach: (carrier: Sharp) => Sharp): Promise<Metadata> {
  const carrier = sharp({ create: { width: 1, height: 1, channels: 3, background: 'black' } });
  return sharp(await attach(carrier).jpeg().toBuffer()).metadata();
}
