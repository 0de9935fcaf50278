import type { CaptureTime } from '../shared/photo.ts';

// This runs on the main thread for every upload, so it keeps to the built-in Date.

/** Year, month, day, hour, minute and second, as written. */
type Fields = (string | undefined)[];

const FIRST_YEAR = 1826;
const LAST_YEAR = 2099;
/** What an unset clock reads in QuickTime, Unix and DOS. */
const EPOCH_DAYS = ['1904-01-01', '1969-12-31', '1970-01-01', '1980-01-01'];

const WRITTEN = /^(\d{4})[-:/](\d\d)[-:/](\d\d)[T ](\d\d):(\d\d)(?::(\d\d)(?:\.\d+)?)? ?(.*)$/;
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
const NAMED_EPOCH = /^(?:FB_IMG_|mmexport|wx_camera_)?(1[2-9]\d{11})\.\w+$/;

/** Metadata first, then a date in the name, then `mtime` (in seconds) in this computer's zone. */
export function captureTimeOf(captured: CaptureTime | null, name: string, mtime: number): CaptureTime {
  return captured ?? timeInName(name) ?? localTimeOf(mtime * 1000);
}

/** A time as EXIF, XMP or QuickTime writes it. A zeroed, impossible or absurd one is null. */
export function parseCaptureTime(text: string, offset = ''): CaptureTime | null {
  const match = WRITTEN.exec(text.trim());
  const takenAt = match && wallClock(match.slice(1, 7));
  return takenAt ? { takenAt, takenOffset: parseOffset(match[7] || offset) } : null;
}

/** `+0200`, `+02:00` or `Z`, as `+02:00`. */
export function parseOffset(text: string): string | null {
  const match = OFFSET.exec(text.trim().replace(/^Z$/, '+0000'));
  return match && `${match[1]}:${match[2]}`;
}

/** A camera's UTC instant, at the offset the file gives or else in this computer's zone. */
export function captureTimeAt(milliseconds: number, offset: string | null): CaptureTime | null {
  const instant = new Date(milliseconds);
  if (!parseCaptureTime(instant.toJSON() ?? '')) return null;
  if (offset === null) return localTimeOf(milliseconds);
  const shift = -Date.parse(`1970-01-01T00:00:00${offset}`);
  return { takenAt: isoSeconds(milliseconds + shift), takenOffset: offset };
}

function localTimeOf(milliseconds: number): CaptureTime {
  const instant = Math.min(Math.max(milliseconds, 0), Date.UTC(9999, 0));
  return { takenAt: isoSeconds(instant - new Date(instant).getTimezoneOffset() * 60_000), takenOffset: null };
}

function timeInName(name: string): CaptureTime | null {
  const epoch = NAMED_EPOCH.exec(name);
  if (epoch) return localTimeOf(Number(epoch[1]));
  for (const { groups = {} } of [...name.matchAll(NAMED_MOMENT), ...name.matchAll(NAMED_DAY)]) {
    const { year, month, day, hour = '0', minute, second, half } = groups;
    const hours = half ? (Number(hour) % 12) + (half.toUpperCase() === 'P' ? 12 : 0) : hour;
    const takenAt = wallClock([year, month, day, String(hours).padStart(2, '0'), minute, second]);
    if (!takenAt) continue;
    // Pixel cameras name their files in UTC.
    return name.startsWith('PXL_') && minute
      ? localTimeOf(Date.parse(`${takenAt}Z`))
      : { takenAt, takenOffset: null };
  }
  return null;
}

function wallClock([year, month, day, hour, minute = '00', second = '00']: Fields): string | null {
  const date = `${year}-${month}-${day}`;
  const text = `${date}T${hour}:${minute}:${second}`;
  const plausible = Number(year) >= FIRST_YEAR && Number(year) <= LAST_YEAR && !EPOCH_DAYS.includes(date);
  // Date rolls 30 February over into March, so the text must survive a round trip.
  return plausible && new Date(`${text}Z`).toJSON()?.startsWith(text) ? text : null;
}

export function isoSeconds(milliseconds: number): string {
  return new Date(milliseconds).toISOString().slice(0, 19);
}
