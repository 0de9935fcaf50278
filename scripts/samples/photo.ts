import { DateTime } from 'luxon';
import sharp, { type Sharp } from 'sharp';
import { landscape } from './landscape.ts';
import { seededRandom } from './random.ts';

export interface PhotoOptions {
  seed: number;
  /** Stored pixels, as a camera's sensor has them: orientations 5 to 8 show them swapped. */
  width?: number;
  height?: number;
  /** ISO 8601, with or without an offset. Null for a file with no date and no place. */
  takenAt?: string | null;
  /** EXIF orientation, 1 to 8. The scene is upright once it is applied. */
  orientation?: number;
}

const GRAIN_TILE = 509;
const GRAIN_DEPTH = 7;

/** What undoes each EXIF orientation. sharp mirrors before it rotates. */
const STORED_AS: Record<number, { mirror: boolean; angle: number }> = {
  1: { mirror: false, angle: 0 },
  2: { mirror: true, angle: 0 },
  3: { mirror: false, angle: 180 },
  4: { mirror: true, angle: 180 },
  5: { mirror: true, angle: 270 },
  6: { mirror: false, angle: 270 },
  7: { mirror: true, angle: 90 },
  8: { mirror: false, angle: 90 },
};

/** A JPEG like a phone camera's. The same options give the same bytes. */
export async function samplePhoto(options: PhotoOptions): Promise<Buffer> {
  const { seed, width = 1600, height = 1200, orientation = 1, takenAt = sampleTime(seed) } = options;
  const stored = STORED_AS[orientation];
  if (!stored) throw new RangeError(`An EXIF orientation is 1 to 8, not ${orientation}.`);
  const scene = orientation > 4 ? drawScene(seed, height, width) : drawScene(seed, width, height);
  const { data, info } = await scene
    .flop(stored.mirror)
    .rotate(stored.angle)
    .raw()
    .toBuffer({ resolveWithObject: true });
  addGrain(data, width, seed);
  return sharp(data, { raw: { width, height, channels: info.channels } })
    .withMetadata({ orientation })
    .withExif(takenAt === null ? {} : cameraExif(seed, takenAt))
    .jpeg({ quality: 92, optimiseCoding: false })
    .toBuffer();
}

/** The seed's landscape, with no grain. */
export function drawScene(seed: number, width: number, height: number): Sharp {
  return sharp(Buffer.from(landscape(seed, width, height))).removeAlpha();
}

/** A moment in 2024, two hours east of Greenwich. */
export function sampleTime(seed: number): string {
  const seconds = Math.floor(seededRandom(`time ${seed}`).between(0, 365 * 86_400));
  return DateTime.utc(2024).plus({ seconds }).toFormat("yyyy-MM-dd'T'HH:mm:ss'+02:00'");
}

/** Sensor noise is most of a real photo's bytes. */
function addGrain(rgb: Buffer, width: number, seed: number): void {
  const random = seededRandom(`grain ${seed}`);
  const tile = new Int8Array(GRAIN_TILE ** 2).map(() =>
    Math.round(random.between(-GRAIN_DEPTH, GRAIN_DEPTH)),
  );
  const pixels = new Uint8ClampedArray(rgb.buffer, rgb.byteOffset, rgb.length);
  for (let at = 0, y = 0; at < pixels.length; y++) {
    const row = (y % GRAIN_TILE) * GRAIN_TILE;
    for (let x = 0; x < width; x++) {
      const grain = tile[row + (x % GRAIN_TILE)];
      pixels[at++] += grain;
      pixels[at++] += grain;
      pixels[at++] += grain;
    }
  }
}

function cameraExif(seed: number, takenAt: string): Record<string, Record<string, string>> {
  const random = seededRandom(`place ${seed}`);
  const degrees = (low: number, high: number): string =>
    `${Math.floor(random.between(low, high))}/1 ${Math.floor(random.between(0, 60))}/1 ${Math.floor(random.between(0, 60))}/1`;
  const time = DateTime.fromISO(takenAt, { zone: 'utc', setZone: true });
  if (!time.isValid) throw new RangeError(`${takenAt} is not an ISO 8601 time.`);
  const hasOffset = /T.*[Z+-]/.test(takenAt);
  return {
    IFD0: { Make: 'Albumen', Model: 'Sample camera' },
    IFD2: {
      DateTimeOriginal: time.toFormat('yyyy:MM:dd HH:mm:ss'),
      ...(hasOffset && { OffsetTimeOriginal: time.toFormat('ZZ') }),
    },
    IFD3: {
      GPSLatitudeRef: 'N',
      GPSLatitude: degrees(45, 48),
      GPSLongitudeRef: 'E',
      GPSLongitude: degrees(7, 14),
    },
  };
}
