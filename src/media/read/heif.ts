import { type Box, boxesOf } from './boxes.ts';
import type { MediaFile } from './media-file.ts';

/** What a HEIC or AVIF container says of its main picture. */
export interface HeifLayout {
  /** Whether the container turns or mirrors it. A decoder then applies that, and EXIF only repeats it. */
  transformed: boolean;
  sideways: boolean;
  /** ITU-T H.273 code points, where colour is given that way. */
  colour: { primaries: number; transfer: number } | null;
}

export function heifLayoutOf(file: MediaFile): HeifLayout {
  const properties = mainProperties(file);
  const payloads = (type: string): Buffer[] =>
    properties.filter((box) => box.type === type).map(({ start }) => file.read(start, 8));
  const turns = (payloads('irot')[0]?.[0] ?? 0) & 3;
  const nclx = payloads('colr').find((payload) => payload.toString('latin1', 0, 4) === 'nclx');
  return {
    transformed: turns > 0 || payloads('imir').length > 0,
    sideways: turns % 2 === 1,
    colour: nclx ? { primaries: nclx.readUInt16BE(4), transfer: nclx.readUInt16BE(6) } : null,
  };
}

/** ISO/IEC 23008-12: `pitm` names the main item, and `ipma` lists each item's places in `ipco`. */
function mainProperties(file: MediaFile): Box[] {
  const inside = (boxes: Box[], type: string, skip = 0): Box[] =>
    boxes.filter((box) => box.type === type).flatMap((box) => boxesOf(file, box.start + skip, box.end));
  const payload = (boxes: Box[], type: string): Buffer | undefined => {
    const box = boxes.find((each) => each.type === type);
    return box && file.read(box.start, Math.min(box.end - box.start, 2 ** 20));
  };
  const meta = inside(boxesOf(file), 'meta', 4);
  const iprp = inside(meta, 'iprp');
  const [pitm, ipma] = [payload(meta, 'pitm'), payload(iprp, 'ipma')];
  if (!pitm || !ipma) return [];

  const main = pitm.readUIntBE(4, pitm[0] ? 4 : 2);
  const idSize = ipma[0] ? 4 : 2;
  const placeSize = ipma.readUInt8(3) & 1 ? 2 : 1;
  for (let at = 8; at < ipma.length; ) {
    const count = ipma.readUInt8(at + idSize);
    const first = at + idSize + 1;
    if (ipma.readUIntBE(at, idSize) === main) {
      // A place counts from 1, and its top bit is a flag.
      const places = Array.from(
        { length: count },
        (_, index) => ipma.readUIntBE(first + index * placeSize, placeSize) % 2 ** (placeSize * 8 - 1),
      );
      return inside(iprp, 'ipco').filter((_, index) => places.includes(index + 1));
    }
    at = first + count * placeSize;
  }
  return [];
}
