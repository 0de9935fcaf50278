import type { MetadataTags } from 'mediabunny';
import type { CaptureTime } from '../../shared/photo.ts';
import { isPlausibleInstant, parseOffset, parseWrittenTime, wallMilliseconds } from '../capture-time.ts';
import { type Box, boxesInside, boxesOf } from './boxes.ts';
import { type Clues, exactTimeOf, type Place } from './clues.ts';
import type { MediaFile } from './media-file.ts';
import type { Size } from './still.ts';
import { LARGEST_PACKET, xmpTime } from './xmp.ts';

export interface VideoFacts {
  /** See `exactTimeOf`. */
  captured: CaptureTime | null;
  clues: Clues;
  /** It may keep its date where only ExifTool looks. */
  isRare: boolean;
  /** Upright. */
  size: Size | null;
  place: Place | null;
  seconds: number | null;
  hdr: boolean;
}

/** QuickTime counts seconds from 1904. */
const QUICKTIME_EPOCH = Date.UTC(1904, 0);
const XMP_UUID = 'be7acfcb97a942e89c71999491e3afac';
const OFFSET_TAGS = ['com.samsung.android.utc_offset', 'com.android.utc_offset'];
/** Where cameras keep their own notes, with the local time. Many of them also set the clock to local time. */
const MAKERS_BOXES = 'CNTH CNDA NCDT PANA MVTG TAGS OLYM PENT QVMI RMKN INFO IDIT date'.split(' ');

/** Reads the container's index alone, however long the video. */
export async function readVideo(file: MediaFile): Promise<VideoFacts> {
  const { tags, ...picture } = await readTracks(file);
  const top = file.format === 'mov' ? boxesOf(file) : [];
  const movie = boxesInside(file, top, 'moov');
  const userData = boxesInside(file, movie, 'udta');
  const xmp = xmpOf(file, [...top, ...userData]);
  const times = [
    parseWrittenTime(textOf(tags, 'com.apple.quicktime.creationdate')),
    ...['DateTimeOriginal', 'DateCreated', 'CreateDate'].map((name) => xmpTime(xmp, name)),
    ...['©day', 'date', 'DATE_RECORDED', 'DATE'].map((key) => parseWrittenTime(textOf(tags, key))),
  ].filter((time) => time !== null);
  // Only Apple's tag means local time when it says UTC.
  const inUtc = times.filter(
    (time, index) =>
      time.takenOffset === '+00:00' && (index > 0 || !textOf(tags, 'com.apple.quicktime.creationdate')),
  );
  const instants = [...clocksOf(file, movie), tags.creationTime?.getTime(), ...inUtc.map(wallMilliseconds)];
  const place = placeOf(tags);
  const clues: Clues = {
    written: times.filter((time) => !inUtc.includes(time)),
    instant: instants.find((instant) => instant !== undefined && isPlausibleInstant(instant)),
    offset: OFFSET_TAGS.map((key) => parseOffset(textOf(tags, key))).find(Boolean),
    seconds: picture.seconds,
    place,
  };
  const hasMakersNotes =
    userData.some(({ type }) => MAKERS_BOXES.includes(type)) || top.some(({ type }) => type === 'meta');
  const isRare = clues.written.length === 0 && (file.format === 'mov' ? hasMakersNotes : !clues.instant);
  return { ...picture, captured: exactTimeOf(clues), clues, isRare, place };
}

async function readTracks(
  file: MediaFile,
): Promise<Pick<VideoFacts, 'size' | 'seconds' | 'hdr'> & { tags: MetadataTags }> {
  // Loaded late, since it takes longer than reading a hundred photos.
  const { ALL_FORMATS, Input, StreamSource } = await import('mediabunny');
  const source = new StreamSource({
    getSize: () => file.size,
    read: (start, end) => file.read(start, end - start),
  });
  using input = new Input({ source, formats: ALL_FORMATS });
  try {
    const tags = await input.getMetadataTags();
    const track = await input.getPrimaryVideoTrack();
    const transfer: string | null | undefined = (await track?.getColorSpace())?.transfer;
    return {
      tags,
      size: track && { width: await track.getDisplayWidth(), height: await track.getDisplayHeight() },
      seconds: await input.getDurationFromMetadata(),
      hdr: transfer === 'hlg' || transfer === 'pq',
    };
  } catch {
    return { tags: {}, size: null, seconds: null, hdr: false };
  }
}

function textOf({ raw }: MetadataTags, key: string): string {
  const value = raw?.[key];
  return typeof value === 'string' ? value : '';
}

/** When the movie was created, and then each track. */
function clocksOf(file: MediaFile, movie: Box[]): number[] {
  return [...movie, ...boxesInside(file, movie, 'trak')]
    .filter(({ type, start }) => (type === 'mvhd' || type === 'tkhd') && start + 12 <= file.size)
    .map(({ start }) => {
      const header = file.read(start, 12);
      const count = 1000 * (header[0] ? Number(header.readBigUInt64BE(4)) : header.readUInt32BE(4));
      const instant = QUICKTIME_EPOCH + count;
      // Early Android counted from 1970. An older date than any such camera's is an unset clock.
      return instant < 0 && count > Date.UTC(2000, 0, 2) ? count : instant;
    });
}

function xmpOf(file: MediaFile, boxes: Box[]): Buffer[] {
  return boxes
    .filter(({ type, start }) =>
      type === 'uuid' ? file.read(start, 16).toString('hex') === XMP_UUID : type === 'XMP_',
    )
    .map(({ start, end }) => file.read(start, Math.min(end - start, LARGEST_PACKET)));
}

function placeOf(tags: MetadataTags): Place | null {
  const text = ['com.apple.quicktime.location.ISO6709', '©xyz', 'location', 'LOCATION'].map((key) =>
    textOf(tags, key),
  );
  const iso6709 = /^([+-]\d{1,2}(?:\.\d+)?)([+-]\d{1,3}(?:\.\d+)?)/.exec(text.find(Boolean) ?? '');
  if (iso6709) return { latitude: Number(iso6709[1]), longitude: Number(iso6709[2]) };

  // 3GPP's box: six bytes, a name ending in zero, a role, then two 16.16 fixed-point numbers.
  if (!(tags.raw?.loci instanceof Uint8Array)) return null;
  const loci = Buffer.from(tags.raw.loci);
  const at = loci.indexOf(0, 6) + 2;
  if (at < 8 || at + 8 > loci.length) return null;
  return { longitude: loci.readInt32BE(at) / 65_536, latitude: loci.readInt32BE(at + 4) / 65_536 };
}
