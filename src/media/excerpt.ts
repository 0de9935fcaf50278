import { formatOf } from './read/format.ts';

/** Holds the EXIF, XMP and IPTC of a photo, and the headers of a video that is not an MP4. */
const HEAD = 256 * 1024;
const LARGEST_BOX = 64 * 1024 * 1024;
const MOST_BOXES = 16;

/** As much of a distant file as dates it: its start, or an MP4 without its media data. */
export async function metadataExcerpt(
  size: number,
  slice: (start: number, end: number) => Promise<Uint8Array>,
): Promise<Buffer> {
  const read = async (start: number, length: number): Promise<Buffer> =>
    Buffer.from(await slice(start, Math.min(start + length, size)));
  const head = await read(0, HEAD);
  if (size <= HEAD || formatOf(head) !== 'mov') return head;

  const part = async (start: number, length: number): Promise<Buffer> =>
    start + length <= head.length ? head.subarray(start, start + length) : read(start, length);
  const boxes: Buffer[] = [];
  for (let at = 0, count = 0; at + 16 <= size && count < MOST_BOXES; count++) {
    const header = await part(at, 16);
    const length = header.readUInt32BE() === 1 ? Number(header.readBigUInt64BE(8)) : header.readUInt32BE();
    if (length < 8) break;
    if (header.toString('latin1', 4, 8) !== 'mdat' && length <= LARGEST_BOX)
      boxes.push(await part(at, length));
    at += length;
  }
  return Buffer.concat(boxes);
}
