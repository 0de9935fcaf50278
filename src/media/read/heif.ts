import { type Box, boxesInside, boxesOf } from './boxes.ts';
import type { MediaFile } from './media-file.ts';

/** A `turn` is a quarter, anticlockwise. A `flop` swaps left and right. A crop's `x` and `y` move its centre. */
export type Transform =
  { kind: 'turn' | 'flip' | 'flop' } | { kind: 'crop'; width: number; height: number; x: number; y: number };

/** What a HEIC or AVIF container says of its main picture. */
export interface HeifLayout {
  /** Whether the container turns or mirrors it. A decoder then applies that, and EXIF only repeats it. */
  transformed: boolean;
  sideways: boolean;
  /** In the order in which they apply. */
  transforms: Transform[];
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
    transforms: properties.flatMap(({ type, start }) => transformsOf(type, file.read(start, 32))),
    colour: nclx ? { primaries: nclx.readUInt16BE(4), transfer: nclx.readUInt16BE(6) } : null,
  };
}

function transformsOf(type: string, payload: Buffer): Transform[] {
  const bits = payload[0] ?? 0;
  if (type === 'irot') return Array(bits & 3).fill({ kind: 'turn' });
  if (type === 'imir') return [{ kind: bits & 1 ? 'flop' : 'flip' }];
  if (type !== 'clap' || payload.length < 32) return [];
  const ratio = (at: number): number => payload.readInt32BE(at) / (payload.readUInt32BE(at + 4) || 1);
  return [{ kind: 'crop', width: ratio(0), height: ratio(8), x: ratio(16), y: ratio(24) }];
}

/** ISO/IEC 23008-12: `pitm` names the main item, and `ipma` lists each item's places in `ipco`. */
function mainProperties(file: MediaFile): Box[] {
  const payload = (boxes: Box[], type: string): Buffer | undefined => {
    const box = boxes.find((each) => each.type === type);
    return box && file.read(box.start, Math.min(box.end - box.start, 2 ** 20));
  };
  const meta = boxesInside(file, boxesOf(file), 'meta', 4);
  const iprp = boxesInside(file, meta, 'iprp');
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
      return boxesInside(file, iprp, 'ipco').filter((_, index) => places.includes(index + 1));
    }
    at = first + count * placeSize;
  }
  return [];
}
