import type { Box } from './boxes.ts';
import type { MediaFile } from './media-file.ts';

const MOST_CHUNKS = 4096;

/** The chunks before the compressed pixels. */
export function pngChunksOf(file: MediaFile): Box[] {
  const chunks: Box[] = [];
  for (let at = 8; at + 12 <= file.size && chunks.length < MOST_CHUNKS; ) {
    const header = file.read(at, 8);
    const type = header.toString('latin1', 4);
    if (type === 'IDAT') break;
    const end = at + 8 + header.readUInt32BE();
    chunks.push({ type, start: at + 8, end });
    at = end + 4;
  }
  return chunks;
}
