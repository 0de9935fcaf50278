import { EXIF_HEADER } from '../read/jpeg.ts';
import type { Size } from '../read/still.ts';

const ORIENTATION = 0x0112;
const EXIF_DIRECTORY = 0x8769;
const WIDTHS = [0x0100, 0xa002];
const HEIGHTS = [0x0101, 0xa003];
const SHORT = 3;
const ENTRY = 12;

/** A copy that describes the preview's pixels. Nothing moves, so makers' notes and GPS stay as they were. */
export function patchExif(original: Buffer, size: Size, orientation: number): Buffer {
  const hasHeader = original.toString('latin1', 0, EXIF_HEADER.length) === EXIF_HEADER;
  const exif = Uint8Array.from(original.subarray(hasHeader ? EXIF_HEADER.length : 0));
  const view = new DataView(exif.buffer);
  const little = exif[0] === 'I'.charCodeAt(0);
  const entriesAt = (pointer: number): number[] => {
    const start = view.getUint32(pointer, little);
    if (start + 2 > exif.length) return [];
    const entries = Array.from(
      { length: view.getUint16(start, little) },
      (_, index) => start + 2 + index * ENTRY,
    );
    return entries.filter((entry) => entry + ENTRY + 4 <= exif.length);
  };
  const tagAt = (entry: number): number => view.getUint16(entry, little);
  const main = entriesAt(4);
  const details = main
    .filter((entry) => tagAt(entry) === EXIF_DIRECTORY)
    .flatMap((entry) => entriesAt(entry + 8));

  const write = (tags: number[], value: number): void => {
    for (const entry of [...main, ...details].filter((each) => tags.includes(tagAt(each)))) {
      if (view.getUint16(entry + 2, little) === SHORT) view.setUint16(entry + 8, value, little);
      else view.setUint32(entry + 8, value, little);
    }
  };
  write(WIDTHS, size.width);
  write(HEIGHTS, size.height);
  write([ORIENTATION], orientation);
  // Unlinks the embedded thumbnail, which may no longer be turned as the pixels are.
  const last = main.at(-1);
  if (last !== undefined) view.setUint32(last + ENTRY, 0);
  return Buffer.from(exif.buffer);
}
