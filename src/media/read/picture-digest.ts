import { createHash } from 'node:crypto';
import { segmentsOf } from './jpeg.ts';
import type { MediaFile } from './media-file.ts';

const END_OF_IMAGE = Buffer.of(0xff, 0xd9);
const COMMENT = 0xfe;

/** The SHA-256 of a JPEG's tables and compressed pixels, which a change of metadata leaves alone. */
export function pictureDigestOf(file: MediaFile): string | null {
  if (file.format !== 'jpeg') return null;
  const segments = segmentsOf(file);
  const scan = file.read(segments.at(-1)?.end ?? 0, file.size);
  // Galleries keep tags in a trailer too.
  const length = scan.indexOf(END_OF_IMAGE);
  if (length < 0) return null;
  const digest = createHash('sha256');
  for (const { marker, start, end } of segments) {
    const isMetadata = marker >> 4 === 0xe || marker === COMMENT;
    if (!isMetadata) digest.update(file.read(start - 4, end - start + 4));
  }
  return digest.update(scan.subarray(0, length)).digest('hex');
}
