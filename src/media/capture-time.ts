import type { CaptureTime } from '../shared/photo.ts';
import type { Dating } from './media.ts';

// This runs on the main thread for every upload, so it keeps to the built-in Date.

/** Year, month, day, hour, minute and second, as written. */
type Fields = (string | undefined)[];

/** With `dayOnly`, the time of day is not known and reads as midnight. */
export interface WrittenTime extends CaptureTime {
  dayOnly: boolean;
}

const MINUTE = 60_000;
const FIRST_YEAR = 1826;
/** Allows for zones ahead of this computer's, and a camera's clock that is a little fast. */
const FUTURE_MARGIN = 48 * 60 * MINUTE;
/** The starts of what an unset clock reads, in Windows, QuickTime, Unix, DOS, cameras, Matroska and Android. */
const UNSET_CLOCKS = [
  ...['1899-12-30', '1903-12-31', '1904-01-01', '1969-12-31', '1970-01-01', '1979-12-31', '1980-01-01'],
  ...['2000-01-01T00:00:00', '2001-01-01T00:00:00', '2002-12-08T12:00:00'],
];
/** In minutes, the offsets in use that are not whole hours. */
const PART_HOUR_OFFSETS = [-570, -270, -210, -150, 210, 270, 330, 345, 390, 525, 570, 630, 765, 825];
/** How far apart two readings of one moment may be. */
const SAME_MOMENT = 2 * MINUTE;

const WRITTEN =
  /^(\d{4})[-:/.]?(\d\d)[-:/.]?(\d\d)(?:[T ](\d\d):?(\d\d)(?::?(\d\d)(?:[.,]\d+)?)? ?(.*)|[ :]*|Z|[+-][\d:]+)$/;
const OFFSET = /^([+-](?:0\d|1[0-4])):?([0-5]\d)$/;

const DAY = String.raw`(?<!\d)(?<year>199\d|20\d\d)(?<dash>[-_.]?)(?<month>\d\d)\k<dash>(?<day>\d\d)`;
const CLOCK = String.raw`(?<hour>\d\d|\d(?=\.))(?<dot>[-_.:]?)(?<minute>\d\d)\k<dot>(?<second>\d\d)`;
const NAMED_MOMENT = new RegExp(
  String.raw`${DAY}(?:[-_T ]| at )?${CLOCK}(?:\d{3})?(?!\d)(?:\s?(?<half>[AP])M\b)?`,
  'gi',
);
/** A date that stands as a word of its own, unlike digits inside a hash or a longer number. */
const NAMED_DAY = new RegExp(String.raw`(?<=^|[^a-z\d]|IMG|VID)${DAY}(?![a-z\d])`, 'gi');
/** Apps known to name files by the millisecond. Any other long number may be a counter. */
const NAMED_EPOCH = /^(?:FB_(?:IMG|VID)_|mmexport|wx_camera_)?(1[2-9]\d{11})(?:\.\w+)?$/;

/** Metadata first, then a date in the name, then `mtime` (in seconds) in this computer's zone. */
export function captureTimeOf(captured: CaptureTime | null, name: string, mtime: number): CaptureTime {
  const { takenAt, takenOffset } = captured ?? timeInName(name) ?? localTimeOf(mtime * 1000);
  return { takenAt, takenOffset };
}

/** The date that an edit brings with it. With null, it keeps its photo's. */
export function editTimeOf({ captured, approximate }: Dating): CaptureTime | null {
  return approximate ? null : captured;
}

/** A time or a day as EXIF, XMP, IPTC or QuickTime writes it. A zeroed, impossible or future one is null. */
export function parseWrittenTime(text: string, offset = ''): WrittenTime | null {
  const match = WRITTEN.exec(text.replaceAll('\0', '').trim());
  const takenAt = match && wallClock(match.slice(1, 7));
  if (!takenAt) return null;
  const dayOnly = match[4] === undefined;
  return { takenAt, takenOffset: dayOnly ? null : parseOffset(match[7] || offset), dayOnly };
}

/** The same, where a day alone is not enough. */
export function parseCaptureTime(text: string, offset = ''): CaptureTime | null {
  const time = parseWrittenTime(text, offset);
  return time && !time.dayOnly ? { takenAt: time.takenAt, takenOffset: time.takenOffset } : null;
}

/** `+0200`, `+02:00` or `Z`, as `+02:00`. */
export function parseOffset(text: string): string | null {
  const match = OFFSET.exec(text.trim().replace(/^Z$/, '+0000'));
  return match && `${match[1]}:${match[2]}`;
}

/** The wall clock's reading, as if it were in UTC. */
export function wallMilliseconds({ takenAt }: CaptureTime): number {
  return Date.parse(`${takenAt}Z`);
}

/** The offset of a real zone at which `instant` reads as `local`, if there is one. */
export function offsetBetween(local: CaptureTime, instant: number): string | null {
  const gap = wallMilliseconds(local) - instant;
  const minutes = Math.round(gap / MINUTE / 15) * 15;
  const isZone = minutes % 60 === 0 ? minutes >= -720 && minutes <= 840 : PART_HOUR_OFFSETS.includes(minutes);
  if (!isZone || Math.abs(gap - minutes * MINUTE) > SAME_MOMENT) return null;
  return (minutes < 0 ? '-' : '+') + isoSeconds(Math.abs(minutes) * MINUTE).slice(11, 16);
}

/** No camera kept UTC before 1971, so such a clock was never set, however long it has run. */
export function isPlausibleInstant(milliseconds: number): boolean {
  return (
    milliseconds >= Date.UTC(1971, 0) && parseCaptureTime(new Date(milliseconds).toJSON() ?? '') !== null
  );
}

/** A camera's UTC instant, at the offset the file gives or else in this computer's zone. */
export function captureTimeAt(milliseconds: number, offset: string | null): CaptureTime | null {
  if (!isPlausibleInstant(milliseconds)) return null;
  if (offset === null) return localTimeOf(milliseconds);
  const shift = -Date.parse(`1970-01-01T00:00:00${offset}`);
  return { takenAt: isoSeconds(milliseconds + shift), takenOffset: offset };
}

/** In this computer's zone. */
export function localTimeOf(milliseconds: number): CaptureTime {
  const instant = Math.min(Math.max(milliseconds, 0), Date.UTC(9999, 0));
  return { takenAt: isoSeconds(instant - new Date(instant).getTimezoneOffset() * 60_000), takenOffset: null };
}

/** A name that gives UTC has its `instant`, and is shown in this computer's zone. */
export function timeInName(name: string): (WrittenTime & { instant?: number }) | null {
  const inUtc = (instant: number): ReturnType<typeof timeInName> =>
    isPlausibleInstant(instant) ? { ...localTimeOf(instant), dayOnly: false, instant } : null;
  const epoch = NAMED_EPOCH.exec(name);
  if (epoch) return inUtc(Number(epoch[1]));
  for (const { groups = {} } of [...name.matchAll(NAMED_MOMENT), ...name.matchAll(NAMED_DAY)]) {
    const { year, month, day, hour, minute, second, half } = groups;
    const hours = half ? (Number(hour) % 12) + (half.toUpperCase() === 'P' ? 12 : 0) : hour;
    const takenAt = wallClock([year, month, day, hours?.toString().padStart(2, '0'), minute, second]);
    if (!takenAt) continue;
    // Pixel cameras name their files in UTC.
    return name.includes('PXL_') && minute
      ? inUtc(Date.parse(`${takenAt}Z`))
      : { takenAt, takenOffset: null, dayOnly: !minute };
  }
  return null;
}

function wallClock([year, month, day, hour, minute = '00', second = '00']: Fields): string | null {
  const date = `${year}-${month}-${day}`;
  const text = `${date}T${hour ?? '00'}:${minute}:${second}`;
  const time = new Date(`${text}Z`);
  const isUnset = UNSET_CLOCKS.some((unset) => (hour ? text : date).startsWith(unset));
  const plausible = Number(year) >= FIRST_YEAR && time.getTime() <= Date.now() + FUTURE_MARGIN && !isUnset;
  // Date rolls 30 February over into March, so the text must survive a round trip.
  return plausible && time.toJSON().startsWith(text) ? text : null;
}

export function isoSeconds(milliseconds: number): string {
  return new Date(milliseconds).toISOString().slice(0, 19);
}
