import timeZoneAt from '@photostructure/tz-lookup';
import type { CaptureTime } from '../../shared/photo.ts';
import {
  captureTimeAt,
  isPlausibleInstant,
  offsetBetween,
  parseOffset,
  timeInName,
  type WrittenTime,
  wallMilliseconds,
} from '../capture-time.ts';
import type { Dating } from '../media.ts';

export interface Place {
  latitude: number;
  longitude: number;
}

/** Everything in a file that bears on when it was taken. Implausible dates are already left out. */
export interface Clues {
  /** Local times of capture, best first. */
  written: WrittenTime[];
  /** In UTC milliseconds, from a video's clock or from GPS. */
  instant?: number;
  /** The zone of `instant`, where the file gives it. */
  offset?: string | null;
  /** A video's length. Some cameras note the instant when they stop. */
  seconds?: number | null;
  place?: Place | null;
  /** The last change, which is all that some cameras and apps write. */
  modified?: CaptureTime | null;
}

const HOUR = 3_600_000;
/** No zone is further than this from UTC. */
const WIDEST_OFFSET = 14 * HOUR;
/** A camera names a file when it starts recording. Messengers and editors name it when they save it. */
const CAMERA_NAME = /^(?:VID|MOV|IMG|video)?[-_]?\d{8}[-_]?\d{6}/i;

/** The order is in docs/reference/dates.md. */
export function datingOf(clues: Clues, name: string): Dating {
  return { ...bestDating(clues, name), instant: clues.instant };
}

function bestDating(clues: Clues, name: string): Dating {
  const [best] = clues.written;
  if (best && !best.dayOnly) return { captured: plain(best) };
  const named = timeInName(name);
  const timed = datingOfInstant(clues, name);
  const { modified = null, instant = Number.NaN } = clues;
  if (timed && (!best || Math.abs(instant - wallMilliseconds(best) - 12 * HOUR) < 12 * HOUR + WIDEST_OFFSET))
    return timed;

  const day = best ?? (modified && named);
  if (!day) return modified ? { captured: modified, approximate: true } : { captured: null };
  const sameDay = [...clues.written, named, modified && { ...modified, dayOnly: false }].find(
    (time) => time && !time.dayOnly && time.takenAt.slice(0, 10) === day.takenAt.slice(0, 10),
  );
  return { captured: plain(sameDay ?? day), approximate: true };
}

/** The time that tells two shots apart. It leaves out what a copy may have lost or changed, such as its name. */
export function exactTimeOf({ written, instant, offset = null }: Clues): CaptureTime | null {
  const time = written.find(({ dayOnly }) => !dayOnly);
  return time ? plain(time) : captureTimeAt(instant ?? Number.NaN, offset);
}

function datingOfInstant(clues: Clues, name: string): Dating | null {
  const { instant = Number.NaN, offset, seconds, place, modified } = clues;
  if (!isPlausibleInstant(instant)) return null;
  if (offset) return { captured: captureTimeAt(instant, offset) };

  const named = timeInName(name);
  const local = named && !named.dayOnly && named.instant === undefined ? named : null;
  for (const time of [local, modified]) {
    if (!time) continue;
    const found = offsetBetween(time, instant) ?? offsetBetween(time, instant - (seconds ?? 0) * 1000);
    // Some cameras set the clock to local time, so agreeing with it does not show that the zone is UTC.
    if (found) return { captured: { takenAt: time.takenAt, takenOffset: found === '+00:00' ? null : found } };
  }
  const atPlace = place && offsetAt(place, instant);
  if (atPlace) return { captured: captureTimeAt(instant, atPlace) };

  // A recording that was paused, or an old GPS fix, is near the local time without showing its zone.
  const near = [CAMERA_NAME.test(name) ? local : null, modified].find(
    (time) => time && Math.abs(wallMilliseconds(time) - instant) <= WIDEST_OFFSET,
  );
  if (near) return { captured: plain(near), approximate: true };
  return { captured: captureTimeAt(instant, null), approximate: true, zoneUnknown: true };
}

/** The offset in force there at the time. A camera with no fix writes zeros. */
function offsetAt({ latitude, longitude }: Place, instant: number): string | null {
  const isPlace = Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180 && (latitude || longitude);
  if (!isPlace) return null;
  try {
    const timeZone = timeZoneAt(latitude, longitude);
    const text = new Date(instant).toLocaleString('en', { timeZone, timeZoneName: 'longOffset' });
    return parseOffset(text.split('GMT')[1] || 'Z');
  } catch {
    // A zone that is newer than this runtime's list.
    return null;
  }
}

function plain({ takenAt, takenOffset }: CaptureTime): CaptureTime {
  return { takenAt, takenOffset };
}
