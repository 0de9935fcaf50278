import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DateTime } from 'luxon';
import { packagePath } from '../../src/common/package-path.ts';

export interface SharedFile {
  name: string;
  path: string;
  /** From the file's metadata, as the library shows it; null where the file has no date. */
  takenAt: string | null;
  takenOffset: string | null;
  /** Upright pixels. */
  width: number;
  height: number;
}

/** Real phones' files, kept beside the checkout because their licences vary. */
const SHARED_MEDIA_DIR = packagePath('..', 'shared', 'media');

/** The listing has neither a date of last change nor the zone of a video's place. */
const UNLISTED_TIMES = {
  'google_motionphoto.jpg': '2019:03:26 15:00:10',
  'hevc_rot90.mp4': '2023:04:28 18:52:17+01:00',
};

const listing = join(SHARED_MEDIA_DIR, 'SOURCES.tsv');

export const hasSharedMedia = existsSync(listing);

/** Empty where the folder is absent. */
export const sharedMedia: SharedFile[] = hasSharedMedia
  ? readFileSync(listing, 'utf8').split('\n').slice(1).filter(Boolean).map(parseRow)
  : [];

if (!hasSharedMedia) console.warn(`${SHARED_MEDIA_DIR} is absent: tests over real phones' files do not run.`);

function parseRow(row) {
  const [name, , , , , width, height, orientation, listed = ''] = row.split('\t');
  const time = UNLISTED_TIMES[name] ?? listed;
  const [across, down] = /^([5-8]|rotation (90|270))$/.test(orientation) ? [height, width] : [width, height];
  const iso = time.slice(0, 19).replace(/^(\d+):(\d+):(\d+) /, '$1-$2-$3T');
  // A QuickTime CreateDate is in UTC, and is shown in this computer's zone.
  const local = time.includes('QuickTime')
    ? DateTime.fromISO(`${iso}Z`).toFormat("yyyy-MM-dd'T'HH:mm:ss")
    : iso;
  return {
    name,
    path: join(SHARED_MEDIA_DIR, name),
    takenAt: local || null,
    takenOffset: /[+-]\d\d:\d\d/.exec(time)?.[0] ?? null,
    width: Number(across),
    height: Number(down),
  };
}
