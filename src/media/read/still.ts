import ExifReader, { type ExpandedTags, type IncludeTagsOptions, type NumberTag } from 'exifreader';
import type { CaptureTime } from '../../shared/photo.ts';
import { parseCaptureTime } from '../capture-time.ts';
import { heifLayoutOf } from './heif.ts';
import type { MediaFile } from './media-file.ts';
import { propertiesAround } from './xmp.ts';

export interface Size {
  width: number;
  height: number;
}

export interface StillFacts {
  captured: CaptureTime | null;
  /** Upright. */
  size: Size | null;
  /** The EXIF orientation still to be applied to what a decoder gives. */
  orientation: number;
}

/** Each EXIF date that tells when a picture was taken, with its offset, best first. */
const EXIF_DATES = [
  ['DateTimeOriginal', 'OffsetTimeOriginal'],
  ['DateTimeDigitized', 'OffsetTimeDigitized'],
] as const;

export const XMP_DATES = ['DateTimeOriginal', 'DateCreated', 'CreateDate'];

const WANTED: IncludeTagsOptions = {
  exif: [
    ...EXIF_DATES.flat(),
    'DateTime',
    'OffsetTime',
    'Orientation',
    'ImageWidth',
    'ImageLength',
    'SubfileType',
  ],
  file: true,
  png: ['Image Width', 'Image Height'],
  riff: true,
  gif: true,
};

export function readStill(file: MediaFile, metadata: Buffer, xmpSources: Buffer[]): StillFacts {
  const tags = tagsOf(metadata);
  const layout = file.format === 'heic' || file.format === 'avif' ? heifLayoutOf(file) : null;
  const written = Number(tags.exif?.Orientation?.value);
  const orientation = !layout?.transformed && written >= 1 && written <= 8 ? written : 1;
  const stored = storedSize(file, tags);
  const sideways = layout?.sideways || orientation > 4;
  return {
    captured: exifTime(tags) ?? xmpTime(xmpSources),
    size: stored && sideways ? { width: stored.height, height: stored.width } : stored,
    orientation,
  };
}

function tagsOf(metadata: Buffer): ExpandedTags {
  try {
    return ExifReader.load(metadata, { expanded: true, includeTags: WANTED });
  } catch {
    return {};
  }
}

function exifTime({ exif }: ExpandedTags): CaptureTime | null {
  const text = (name: keyof NonNullable<typeof exif>): string =>
    (exif?.[name] as { description?: string })?.description ?? '';
  for (const [date, offset] of EXIF_DATES) {
    // `OffsetTime` belongs to the last change, so it serves only if the file has not changed since.
    const time = parseCaptureTime(
      text(date),
      text(offset) || (text(date) === text('DateTime') ? text('OffsetTime') : ''),
    );
    if (time) return time;
  }
  return null;
}

function xmpTime(sources: Buffer[]): CaptureTime | null {
  for (const name of XMP_DATES) {
    const property = propertiesAround(sources, `:${name}`)?.find(({ localName }) => localName === name);
    const time = parseCaptureTime(property?.textContent ?? '');
    if (time) return time;
  }
  return null;
}

function storedSize(file: MediaFile, tags: ExpandedTags): Size | null {
  const header = { ...tags.file, ...tags.pngFile, ...tags.gif };
  // A raw file's first picture is often a thumbnail, which says nothing of the photo's size.
  const isReduced = (tags.exif as { SubfileType?: NumberTag } | undefined)?.SubfileType?.value === 1;
  const tiff = file.format === 'tiff' && !isReduced ? tags.exif : undefined;
  const width = Number((header['Image Width'] ?? tags.riff?.ImageWidth ?? tiff?.ImageWidth)?.value);
  const height = Number((header['Image Height'] ?? tags.riff?.ImageHeight ?? tiff?.ImageLength)?.value);
  return width > 0 && height > 0 ? { width, height } : null;
}
