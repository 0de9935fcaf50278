import { isVideo } from './format.ts';
import { segmentsOf } from './jpeg.ts';
import type { MediaFile } from './media-file.ts';

const METADATA_REACH = 32 * 1024 * 1024;

/** The start of a file, far enough to hold its metadata: other stills than JPEG may keep it anywhere. */
export function metadataBytesOf(file: MediaFile): Buffer {
  if (file.format === 'unknown' || isVideo(file.format)) return file.head;
  const end = file.format === 'jpeg' ? (segmentsOf(file).at(-1)?.end ?? 0) + 4 : file.size;
  return end <= file.head.length ? file.head : file.read(0, Math.min(end, METADATA_REACH));
}
