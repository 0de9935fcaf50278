import type { MediaFile } from './media-file.ts';

/** A box of an MP4 or HEIF file. `start` and `end` bound its payload. */
export interface Box {
  type: string;
  start: number;
  end: number;
}

const MOST_BOXES = 100_000;

export function boxesOf(file: MediaFile, from = 0, to = file.size): Box[] {
  const boxes: Box[] = [];
  for (let at = from; at + 8 <= Math.min(to, file.size) && boxes.length < MOST_BOXES; ) {
    const header = file.read(at, 16);
    const long = header.readUInt32BE() === 1 && header.length === 16;
    const size = long ? Number(header.readBigUInt64BE(8)) : header.readUInt32BE() || to - at;
    if (size < 8) break;
    boxes.push({ type: header.toString('latin1', 4, 8), start: at + (long ? 16 : 8), end: at + size });
    at += size;
  }
  return boxes;
}

/** The children of every box of this type. They start `skip` bytes into it. */
export function boxesInside(file: MediaFile, boxes: Box[], type: string, skip = 0): Box[] {
  return boxes.filter((box) => box.type === type).flatMap((box) => boxesOf(file, box.start + skip, box.end));
}

/** Whether the media data runs past the end of the file. Makers' trailers after it need not be boxes. */
export function isCutShort(file: MediaFile): boolean {
  if (!['mov', 'heic', 'avif'].includes(file.format)) return false;
  return boxesOf(file).some(({ type, end }) => type === 'mdat' && end > file.size);
}
