import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { LONG_AGO, writeAt } from './files.ts';

const FIRST_YEAR = 2013;
export const YEARS = Array.from({ length: 12 }, (_, at) => FIRST_YEAR + at);

/** Root reads any folder, unless it gives up the right to. These words go before a command. */
export const WITHOUT_ROOTS_RIGHTS =
  process.getuid?.() === 0
    ? ['setpriv', '--bounding-set=-dac_override,-dac_read_search', '--inh-caps=-all']
    : [];

export const datedPhoto = (seed: number, year: number, width = 96) =>
  samplePhoto({
    seed,
    width,
    height: (width * 3) / 4,
    takenAt: `${year}-07-14T12:00:${String(seed % 60).padStart(2, '0')}`,
  });

/** The least that is a TIFF, as most raw files are. */
const rawFile = (year: number) => Buffer.from(`II*\0\b\0\0\0\0\0\0\0\0\0sensor data of ${year}`, 'latin1');

/**
 * Twelve years of one family's photos, as a NAS holds them. The first of the last year is large enough to free.
 * `paths` are those of the photos that can be read, in NFC, and `byYear` is one photo of each year.
 */
export async function writeSampleArchive(dir: string) {
  const paths: string[] = [];
  const byYear = new Map<number, Buffer>();
  const put = (path, bytes) => writeAt(dir, path, bytes, LONG_AGO);
  const photo = (path, bytes) => {
    put(path, bytes);
    paths.push(path.normalize());
  };
  for (const year of YEARS) {
    const month = `${year}/${year}-07`;
    const bytes = await datedPhoto(year, year, year === YEARS.at(-1) ? 1200 : undefined);
    byYear.set(year, bytes);
    photo(`${month}/IMG_${year}.JPG`, bytes);
    // A Mac writes its names decomposed.
    photo(
      `${year}/Отпуск/Майский день/Ёлка й.jpg`.normalize(year % 2 ? 'NFD' : 'NFC'),
      await datedPhoto(year + 100, year),
    );
    if (year % 3 === 0) photo(`Best of/${year}.jpg`, bytes);
    if (year % 4 === 0) {
      photo(`${month}/IMG_${year}.CR2`, rawFile(year));
      put(`${month}/IMG_${year}.xmp`, '<x:xmpmeta xmlns:x="adobe:ns:meta/"/>');
    }
    put(`${month}/@eaDir/IMG_${year}.JPG/SYNOPHOTO_THUMB_M.jpg`, `a thumbnail of ${year}`);
    put(`${month}/._IMG_${year}.JPG`, 'a resource fork');
    put(`${month}/Thumbs.db`, 'thumbnails');
  }
  put('2024/2024-07/IMG_2024.AAE', '<plist/>');
  put('#recycle/2015/old.jpg', await datedPhoto(1, 2015));
  put('2016/Tickets.pdf', '%PDF');
  put('Private/hidden.jpg', await datedPhoto(2, 2016));
  chmodSync(join(dir, 'Private'), 0);
  symlinkSync('..', join(dir, '2017/All'));
  return { paths: paths.sort(), byYear, photos: 27, unlock: () => chmodSync(join(dir, 'Private'), 0o755) };
}

export const canMount = process.platform === 'linux' && process.getuid() === 0;

/** Shows a folder at another path, through which nothing can be written. Returns how to unmount it. */
export function mountReadOnly(from: string, at: string) {
  mkdirSync(at, { recursive: true });
  execFileSync('mount', ['--bind', '-o', 'ro', from, at]);
  return () => void spawnSync('umount', ['--lazy', at]);
}
