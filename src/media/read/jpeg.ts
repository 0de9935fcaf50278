import type { MediaFile } from './media-file.ts';

export const APP1 = 0xe1;
export const APP2 = 0xe2;
export const APP13 = 0xed;
export const QUANTISATION = 0xdb;
const BASELINE_FRAME = 0xc0;
const START_OF_SCAN = 0xda;
const FILL = 0xff;

export const EXIF_HEADER = 'Exif\0\0';
export const XMP_HEADER = 'http://ns.adobe.com/xap/1.0/\0';
export const PHOTOSHOP_HEADER = 'Photoshop 3.0\0';

const IPTC_RESOURCE = 0x0404;
const MOST_SEGMENTS = 4096;

export interface Segment {
  marker: number;
  /** Where its payload starts and ends in the file. */
  start: number;
  end: number;
}

/** The segments before the compressed pixels, as far as they can be followed. */
export function segmentsOf(file: MediaFile): Segment[] {
  const segments: Segment[] = [];
  for (let at = 2, steps = 0; steps < MOST_SEGMENTS; steps++) {
    const header = file.read(at, 4);
    if (header.length < 4 || header[0] !== FILL || header[1] === START_OF_SCAN) break;
    if (header[1] === FILL) {
      at++;
      continue;
    }
    const end = at + 2 + header.readUInt16BE(2);
    segments.push({ marker: header.readUInt8(1), start: at + 4, end });
    at = end;
  }
  return segments;
}

/** What follows `header` in each segment of this kind that starts with it. */
export function payloadsOf(file: MediaFile, marker: number, header = ''): Buffer[] {
  return segmentsOf(file)
    .filter((segment) => segment.marker === marker)
    .filter(({ start }) => file.read(start, header.length).toString('latin1') === header)
    .map(({ start, end }) => file.read(start + header.length, end - start - header.length));
}

/** The Photoshop resource that holds IPTC, whole. Those beside it hold thumbnails, paths and print settings. */
export function iptcResourceOf(file: MediaFile): Buffer | undefined {
  const resources = Buffer.concat(payloadsOf(file, APP13, PHOTOSHOP_HEADER));
  const even = (length: number): number => length + (length % 2);
  // Each has a signature, an id, a name that starts with its length, and data that starts with its length.
  for (let at = 0; at + 12 <= resources.length; ) {
    const data = at + 6 + even(1 + resources.readUInt8(at + 6));
    if (data + 4 > resources.length) break;
    const end = data + 4 + even(resources.readUInt32BE(data));
    if (resources.readUInt16BE(at + 4) === IPTC_RESOURCE) return resources.subarray(at, end);
    at = end;
  }
  return undefined;
}

/**
 * The whole file, for a decoder. Some Samsung cameras zero three bytes of the scan header that a baseline
 * JPEG does not use; libjpeg warns of that as it would of damage, so they are put right.
 */
export function decodableJpeg(file: MediaFile): Buffer {
  const bytes = file.read(0, file.size);
  const segments = segmentsOf(file);
  const scan = segments.at(-1)?.end ?? 0;
  const isBaseline = segments.some(({ marker }) => marker === BASELINE_FRAME);
  if (!isBaseline || scan + 4 > bytes.length || bytes[scan + 1] !== START_OF_SCAN) return bytes;
  const end = scan + 2 + bytes.readUInt16BE(scan + 2);
  if (bytes[end - 2] !== 0) return bytes;
  return Buffer.concat([bytes.subarray(0, end - 3), Buffer.of(0, 63, 0), bytes.subarray(end)]);
}
