import { DateTime } from 'luxon';
import sharp, { type Exif } from 'sharp';
import type { CaptureTime } from '../../shared/photo.ts';
import type { MediaFile } from '../read/media-file.ts';
import { type Place, readVideo } from '../read/video.ts';
import { type Draft, ENCODING } from './assemble.ts';
import { drawVideoBadge } from './badge.ts';
import { patchExif } from './exif-patch.ts';
import { frameOf } from './frame.ts';
import { encodedMetadata } from './picture.ts';

export async function draftPoster(file: MediaFile, edge: number): Promise<Draft> {
  const video = await readVideo(file);
  const frame = sharp(await frameOf(file, video, edge), { ignoreIcc: true });
  const { data, info } = await frame.raw().toBuffer({ resolveWithObject: true });
  drawVideoBadge(data, info, video.seconds);

  // Android records an instant with no zone. With this computer's offset, the poster names the same instant.
  const captured = video.captured && {
    takenAt: video.captured.takenAt,
    takenOffset: video.captured.takenOffset ?? DateTime.fromISO(video.captured.takenAt).toFormat('ZZ'),
  };
  const { exif } = await encodedMetadata((carrier) => carrier.withExif(exifOf(captured, video.place)));
  return {
    jpeg: await sharp(data, { raw: info }).jpeg(ENCODING).toBuffer(),
    exif: exif && patchExif(exif, info, 1),
    properties: [],
    captured,
    orientation: 1,
  };
}

function exifOf(captured: (CaptureTime & { takenOffset: string }) | null, place: Place | null): Exif {
  const exif: Exif = { IFD0: { Software: 'Albumen' } };
  if (captured) {
    const date = captured.takenAt.replaceAll('-', ':').replace('T', ' ');
    exif.IFD2 = { DateTimeOriginal: date, OffsetTimeOriginal: captured.takenOffset };
  }
  if (place) {
    exif.IFD3 = {
      GPSLatitudeRef: place.latitude < 0 ? 'S' : 'N',
      GPSLatitude: sexagesimal(place.latitude),
      GPSLongitudeRef: place.longitude < 0 ? 'W' : 'E',
      GPSLongitude: sexagesimal(place.longitude),
    };
  }
  return exif;
}

function sexagesimal(degrees: number): string {
  const thousandths = Math.round(Math.abs(degrees) * 3_600_000);
  return `${Math.floor(thousandths / 3_600_000)}/1 ${Math.floor(thousandths / 60_000) % 60}/1 ${thousandths % 60_000}/1000`;
}
