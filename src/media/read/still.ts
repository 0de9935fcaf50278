import ExifReader, { type ExpandedTags, type IncludeTagsOptions, type NumberTag } from 'exifreader';
import { attempt } from '../../shared/attempt.ts';
import type { CaptureTime } from '../../shared/photo.ts';
import { exactTimeOf } from './clues.ts';
import { heifLayoutOf } from './heif.ts';
import type { MediaFile } from './media-file.ts';
import { EXIF_DATES, type StillClues, stillCluesOf } from './still-clues.ts';

export interface Size {
  width: number;
  height: number;
}

export interface StillFacts extends StillClues {
  /** See `exactTimeOf`. A GPS fix may be old, so it does not count. */
  captured: CaptureTime | null;
  /** Upright. */
  size: Size | null;
  /** The EXIF orientation still to be applied to what a decoder gives. */
  orientation: number;
}

const WANTED: IncludeTagsOptions = {
  exif: [...EXIF_DATES, 'Orientation', 'ImageWidth', 'ImageLength', 'SubfileType'],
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
  const { clues, isRare } = stillCluesOf(file, tags.exif ?? {}, metadata, xmpSources);
  return {
    captured: exactTimeOf({ written: clues.written }),
    clues,
    isRare,
    size: stored && sideways ? { width: stored.height, height: stored.width } : stored,
    orientation,
  };
}

function tagsOf(metadata: Buffer): ExpandedTags {
  return attempt(() => ExifReader.load(metadata, { expanded: true, includeTags: WANTED })) ?? {};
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
