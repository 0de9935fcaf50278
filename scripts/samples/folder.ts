import { mkdir, utimes, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { DateTime } from 'luxon';
import pLimit from 'p-limit';
import which from 'which';
import { drawScene, samplePhoto } from './photo.ts';
import { seededRandom } from './random.ts';
import { sampleVideo } from './video.ts';

interface Series {
  /** A Luxon format for each file's path. */
  path: string;
  count: number;
  make(seed: number, takenAt: string): Promise<Buffer>;
}

const SPAN_DAYS = 120;

const PHOTOS: Series[] = [
  {
    path: "'DCIM/Camera/IMG_'yyyyMMdd_HHmmss'.jpg'",
    count: 40,
    make: (seed, takenAt) =>
      samplePhoto({ seed, takenAt, width: 1800, height: 1200, orientation: seed % 7 ? 1 : 6 }),
  },
  {
    path: "'Pictures/Screenshots/Screenshot_'yyyyMMdd-HHmmss'.png'",
    count: 5,
    make: (seed) => drawScene(seed, 540, 1170).png().toBuffer(),
  },
  {
    path: "'Pictures/Hiking/IMG_'yyyyMMdd_HHmmss'.jpg'",
    count: 8,
    make: (seed, takenAt) => samplePhoto({ seed, takenAt }),
  },
  {
    path: "'Pictures/Messages/IMG-'yyyyMMdd'-WA00'ss'.jpg'",
    count: 6,
    make: (seed) => samplePhoto({ seed, takenAt: null, width: 1024, height: 768 }),
  },
];

const VIDEOS: Series = {
  path: "'DCIM/Camera/VID_'yyyyMMdd_HHmmss'.mp4'",
  count: 1,
  make: (seed, takenAt) => sampleVideo({ seed, takenAt, seconds: 4 }),
};

/** Fills `dir` like a phone's storage, with files from the last four months. A `share` below 1 gives fewer. */
export async function writeSampleFolder(dir: string, share = 1): Promise<void> {
  const everything = (await which('ffmpeg', { nothrow: true })) ? [VIDEOS, ...PHOTOS] : PHOTOS;
  const yesterday = DateTime.now().startOf('day').minus({ days: 1 });
  const files = everything
    .map((series) => ({ ...series, count: Math.ceil(series.count * share) }))
    .flatMap((series) => Array.from({ length: series.count }, (_, index) => ({ series, index })));
  await pLimit(4).map(files, async ({ series, index }) => {
    const random = seededRandom(`${series.path} ${index}`);
    const time = yesterday
      .minus({ days: Math.floor(((index + 0.5) / series.count) * SPAN_DAYS) })
      .plus({ seconds: Math.floor(random.between(7, 21) * 3600) });
    const file = join(dir, time.toFormat(series.path));
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, await series.make(Math.floor(random.between(0, 1e6)), time.toISO()));
    await utimes(file, time.toJSDate(), time.toJSDate());
  });
}
