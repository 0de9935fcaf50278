import { DateTime } from 'luxon';
import sharp, { type Exif } from 'sharp';
import type { CaptureTime } from '../../shared/photo.ts';
import { parseCaptureTime } from '../capture-time.ts';
import { datingOf, type Place } from '../read/clues.ts';
import { withExifTool } from '../read/exiftool.ts';
import type { MediaFile } from '../read/media-file.ts';
import { readVideo } from '../read/video.ts';
import { type Draft, ENCODING } from './assemble.ts';
import { drawVideoBadge } from './badge.ts';
import { patchExif } from './exif-patch.ts';
import { frameOf } from './frame.ts';
import { encodedMetadata } from './picture.ts';

export async function draftPoster(
  file: MediaFile,
  name: string,
  edge: number,
  taken?: CaptureTime,
): Promise<Draft> {
  const video = await readVideo(file);
  const frame = sharp(await frameOf(file, video, edge), { ignoreIcc: true });
  const { data, info } = await frame.raw().toBuffer({ resolveWithObject: true });
  drawVideoBadge(data, info, video.seconds);

  const clues = video.isRare ? await withExifTool(file, video.clues) : video.clues;
  const { captured: own, instant, zoneUnknown } = datingOf(clues, name);
  const time = (taken?.takenOffset && parseCaptureTime(taken.takenAt, taken.takenOffset)) || own;
  // With this computer's offset, a poster names the same instant as a video whose zone is not known.
  const captured =
    time && time === own && zoneUnknown && instant
      ? { ...time, takenOffset: DateTime.fromMillis(instant).toFormat('ZZ') }
      : time;
  const exif = await exifOf(captured, clues.place);
  return {
    jpeg: await sharp(data, { raw: info }).jpeg(ENCODING).toBuffer(),
    exif: exif && patchExif(exif, info, 1),
    properties: [],
    captured,
    orientation: 1,
  };
}

export async function exifOf(
  captured: CaptureTime | null,
  place?: Place | null,
  camera?: Exif['IFD0'],
): Promise<Buffer | undefined> {
  const exif: Exif = { IFD0: { Software: 'Albumen', ...camera } };
  if (captured) {
    const date = captured.takenAt.replaceAll('-', ':').replace('T', ' ');
    exif.IFD2 = { DateTimeOriginal: date };
    if (captured.takenOffset) exif.IFD2.OffsetTimeOriginal = captured.takenOffset;
  }
  if (place) {
    exif.IFD3 = {
      GPSLatitudeRef: place.latitude < 0 ? 'S' : 'N',
      GPSLatitude: sexagesimal(place.latitude),
      GPSLongitudeRef: place.longitude < 0 ? 'W' : 'E',
      GPSLongitude: sexagesimal(place.longitude),
    };
  }
  return (await encodedMetadata((carrier) => carrier.withExif(exif))).exif;
}

function sexagesimal(degrees: number): string {
  const thousandths = Math.round(Math.abs(degrees) * 3_600_000);
  return `${Math.floor(thousandths / 3_600_000)}/1 ${Math.floor(thousandths / 60_000) % 60}/1 ${thousandths % 60_000}/1000`;
}
