// The first release read fewer dates. What it had to guess is read again here, and no other date is touched.

import pMap from 'p-map';
import {
  captureTimeOf,
  offsetBetween,
  parseCaptureTime,
  parseWrittenTime,
  timeInName,
  wallMilliseconds,
} from '../../../media/capture-time.ts';
import { metadataExcerpt } from '../../../media/excerpt.ts';
import type { Dating } from '../../../media/media.ts';
import { tolerating } from '../../../shared/errors.ts';
import { mediaKindOf } from '../../../shared/media-kind.ts';
import { type CaptureTime, headOf, type Photo } from '../../../shared/photo.ts';
import { isReadable } from '../catalogue.ts';
import type { Engine } from '../engine.ts';
import { once } from '../once.ts';
import { Zones } from './zones.ts';

const AT_ONCE = 8;

/** Dates again the photos that were stored before this time. Resolves with how many changed. */
export async function redate(engine: Engine, storedBefore: number): Promise<number> {
  const { library } = engine;
  if (!library.redate) return 0;
  const photos = [...(await engine.catalogue()).photos()];
  const zones = once(() => new Zones(photos));
  const doubtful = photos.filter((photo) => {
    const version = headOf(photo);
    return version.createdAt < storedBefore && isReadable({ photo, version }) && mayBeGuessed(photo);
  });
  let changed = 0;
  const redateOne = async (photo: Photo): Promise<void> => {
    const { takenAt, takenOffset } = photo;
    const time = betterTime(photo, await datingOf(engine, photo), zones);
    if (!time || (time.takenAt === takenAt && time.takenOffset === takenOffset)) return;
    await library.redate?.(photo.id, { takenAt, takenOffset }, time);
    changed++;
  };
  const skip = tolerating('stale', 'damaged', 'file-unavailable');
  await pMap(doubtful, (photo) => redateOne(photo).catch(skip), { concurrency: AT_ONCE });
  return changed;
}

/** Tells from the record alone, so that most photos are not read. A guess never had an offset. */
function mayBeGuessed(photo: Photo): boolean {
  if (isImplausible(photo)) return true;
  if (photo.takenOffset !== null) return false;
  if (mediaKindOf(photo.name) === 'video') return true;
  const named = timeInName(photo.name);
  // A photo that is dated to the second by its name is right.
  if (named?.takenAt === photo.takenAt) return named.dayOnly;
  return shows(photo, headOf(photo).mtime * 1000);
}

async function datingOf({ library, media }: Engine, photo: Photo): Promise<Dating> {
  const { id, size } = headOf(photo);
  const slice = library.slice?.bind(library, id);
  return slice
    ? media.inspect(await metadataExcerpt(size, slice), photo.name)
    : library.borrow(id, (content) => media.inspect(content, photo.name));
}

function betterTime(photo: Photo, dating: Dating, zones: () => Zones): CaptureTime | null {
  const { captured, approximate, instant, zoneUnknown } = dating;
  const { mtime, source } = headOf(photo);
  const beside = zoneUnknown && instant ? zones().timeAt(instant, source, photo.album) : null;
  if (isImplausible(photo)) return beside ?? captured ?? fallback(photo);
  const named = timeInName(photo.name);
  // Where the zone is still unknown, the one that this computer was in at the time is as good as today's.
  if (instant && shows(photo, instant)) return zoneUnknown ? beside : captured;
  const wasGuessed = named?.takenAt === photo.takenAt || shows(photo, mtime * 1000);
  // An edit may have its date from its original.
  if (!wasGuessed || (approximate && photo.versions.length > 1)) return null;
  return beside ?? captured;
}

/** The name or the mtime, unless that is implausible too. */
function fallback(photo: Photo): CaptureTime | null {
  return parseCaptureTime(captureTimeOf(null, photo.name, headOf(photo).mtime).takenAt);
}

/** A day alone is stored as its midnight, and may be the first of a year. */
function isImplausible({ takenAt }: Photo): boolean {
  return parseWrittenTime(takenAt.replace('T00:00:00', '')) === null;
}

/** Whether the date is this instant, to the second, in some zone. */
function shows(photo: Photo, instant: number): boolean {
  const seconds = wallMilliseconds(photo) / 1000 - Math.floor(instant / 1000);
  return seconds % 900 === 0 && offsetBetween(photo, instant) !== null;
}
