import ExifReader, { type ExpandedTags } from 'exifreader';
import { attempt } from '../../shared/attempt.ts';
import {
  isoSeconds,
  parseCaptureTime,
  parseWrittenTime,
  type WrittenTime,
  wallMilliseconds,
} from '../capture-time.ts';
import type { Clues } from './clues.ts';
import { segmentsOf } from './jpeg.ts';
import type { MediaFile } from './media-file.ts';
import { xmpTime } from './xmp.ts';

export const EXIF_DATES = [
  'DateTimeOriginal',
  'OffsetTimeOriginal',
  'DateTimeDigitized',
  'OffsetTimeDigitized',
  'DateTime',
  'OffsetTime',
];

/** APP0 with CIFF aside, these hold only what is read here: JFIF, EXIF and XMP, ICC, IPTC, and Adobe's colours. */
const USUAL_APP_SEGMENTS = [0xe0, 0xe1, 0xe2, 0xed, 0xee];
/** In turn: ImageMagick's way of keeping EXIF and IPTC in a PNG, and Canon's before EXIF. */
const RARE_MARKS = /Raw profile type (exif|APP1|iptc|8bim)|HEAPJPGM/;

export interface StillClues {
  clues: Clues;
  /** It may keep its date where only ExifTool looks. */
  isRare: boolean;
}

/** `exif` holds `EXIF_DATES`, which date nearly every photo. The other tags are parsed only when they do not. */
export function stillCluesOf(file: MediaFile, exif: object, metadata: Buffer, xmp: Buffer[]): StillClues {
  const original = exifTime(exif, 'DateTimeOriginal', 'OffsetTimeOriginal');
  if (original && !original.dayOnly) return { clues: { written: [original] }, isRare: false };

  const tags = allTagsOf(metadata);
  const { Latitude: latitude, Longitude: longitude } = tags.gps ?? {};
  const written = [
    original,
    xmpTime(xmp, 'DateTimeOriginal'),
    xmpTime(xmp, 'DateCreated'),
    iptcTime(tags.iptc, 'Date Created', 'Time Created'),
    exifTime(exif, 'DateTimeDigitized', 'OffsetTimeDigitized'),
    xmpTime(xmp, 'CreateDate'),
    xmpTime(xmp, 'DateTimeDigitized'),
    iptcTime(tags.iptc, 'Digital Creation Date', 'Digital Creation Time'),
    pngTime(textOf(tags.pngText, 'Creation Time')),
  ].filter((time) => time !== null);
  const changed = xmpTime(xmp, 'ModifyDate');
  const clues: Clues = {
    written,
    instant: gpsInstant(tags, xmp),
    place: latitude !== undefined && longitude !== undefined ? { latitude, longitude } : null,
    modified:
      parseCaptureTime(textOf(exif, 'DateTime'), textOf(exif, 'OffsetTime')) ??
      (changed && { takenAt: changed.takenAt, takenOffset: changed.takenOffset }),
  };
  return { clues, isRare: written.length === 0 && hasRareMetadata(file, tags) };
}

function allTagsOf(metadata: Buffer): ExpandedTags {
  const excludeTags = { xmp: true, icc: true, mpf: true, thumbnail: true } as const;
  return attempt(() => ExifReader.load(metadata, { expanded: true, excludeTags })) ?? {};
}

function hasRareMetadata(file: MediaFile, tags: ExpandedTags): boolean {
  if (file.format === 'tiff' || file.format === 'jxl' || (tags.exif && 'MakerNote' in tags.exif)) return true;
  if (RARE_MARKS.test(file.head.toString('latin1'))) return true;
  if (file.format !== 'jpeg') return false;
  const hasSamsungTrailer = file.read(Math.max(0, file.size - 4), 4).toString('latin1') === 'SEFT';
  return (
    hasSamsungTrailer ||
    segmentsOf(file).some(({ marker }) => marker >> 4 === 0xe && !USUAL_APP_SEGMENTS.includes(marker))
  );
}

function textOf(group: object | undefined, name: string): string {
  return String((group as Record<string, { description?: unknown }> | undefined)?.[name]?.description ?? '');
}

function exifTime(exif: object, dateTag: string, offsetTag: string): WrittenTime | null {
  const date = textOf(exif, dateTag);
  // `OffsetTime` belongs to the last change, so it serves only if the file has not changed since.
  const offset =
    textOf(exif, offsetTag) || (date === textOf(exif, 'DateTime') ? textOf(exif, 'OffsetTime') : '');
  return parseWrittenTime(date, offset);
}

function iptcTime(iptc: object | undefined, dateTag: string, timeTag: string): WrittenTime | null {
  const day = textOf(iptc, dateTag);
  return parseWrittenTime(`${day} ${textOf(iptc, timeTag)}`) ?? parseWrittenTime(day);
}

/** Free text: ISO 8601, EXIF's form, or RFC 1123 as the standard suggests. */
function pngTime(text: string): WrittenTime | null {
  const [, moment, zone] = /^(.*\b[A-Z][a-z]{2}\b.*\d\d:\d\d(?::\d\d)?(?: [AP]M)?) ?(\S*)$/.exec(text) ?? [];
  const parsed = Date.parse(`${moment} GMT`);
  return moment && !Number.isNaN(parsed)
    ? parseWrittenTime(isoSeconds(parsed), zone?.replace(/^(GMT|UTC?)$/, 'Z'))
    : parseWrittenTime(text);
}

function gpsInstant({ exif }: ExpandedTags, xmp: Buffer[]): number | undefined {
  const day = parseWrittenTime(textOf(exif, 'GPSDateStamp'));
  const clock: unknown = exif?.GPSTimeStamp?.value;
  if (day) {
    // Without the hour, noon falls on that day in nearly every zone.
    const parts = Array.isArray(clock) ? clock.map(([top, bottom]) => top / bottom) : [];
    const [hours = 12, minutes = 0, seconds = 0] = parts.every((part) => part < 61) ? parts : [];
    return wallMilliseconds(day) + Math.floor(hours * 3600 + minutes * 60 + seconds) * 1000;
  }
  const time = xmpTime(xmp, 'GPSTimeStamp');
  return time ? Date.parse(time.takenAt + (time.takenOffset ?? 'Z')) : undefined;
}
