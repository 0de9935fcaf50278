import { openAsBlob } from 'node:fs';
import { isPlausibleInstant, parseCaptureTime, parseWrittenTime, wallMilliseconds } from '../capture-time.ts';
import type { Clues } from './clues.ts';
import { extensionByContent } from './format.ts';
import type { MediaFile } from './media-file.ts';

/** ExifTool's names for the time of capture, best first. Those that start with `SubSec` include EXIF's offset. */
const CAPTURE_TAGS = [
  'SubSecDateTimeOriginal',
  'DateTimeOriginal',
  'CreationDateValue',
  'CreationDate',
  'ContentCreateDate',
  'DateTimeCreated',
  'DateCreated',
  'SubSecCreateDate',
  'CreateDate',
  'CreationTime',
  'TimeStamp',
  'GPSDateTime',
];
const JPEG_TAGS = ['JpgFromRaw', 'PreviewImage', 'OtherImage', 'ThumbnailImage'];
const CAMERA_TAGS = ['Make', 'Model'];
const OTHER_TAGS = ['ModifyDate', 'GPSLatitude', 'GPSLongitude'];

/** These are a video's own clock, which is in UTC though it does not say so, and has been read already. */
const CLOCK_TAGS = ['QuickTime:CreateDate', 'QuickTime:ModifyDate'];
const IN_UTC = /(Z|\+00:00)$/;

/**
 * Adds what ExifTool finds. It knows every maker's notes and every old container, but runs as WebAssembly and
 * takes half a second a file, so it is asked only where the quick readers fall short.
 */
export async function withExifTool(file: MediaFile, known: Clues): Promise<Clues> {
  return cluesIn(await tagsOf(file, extensionByContent(file.head) ?? '', ['-G']), known);
}

export interface RawFacts {
  /** Some may be in another format, or broken. */
  jpegs: Buffer[];
  /** As EXIF names them. */
  camera: Record<string, string>;
  /** The JPEGs are stored as the sensor saw them. */
  orientation: number;
  clues: Clues;
}

/** Makers differ in where they keep a raw file's JPEGs, and ExifTool knows some of their formats only by extension. */
export async function readRaw(file: MediaFile, extension: string): Promise<RawFacts> {
  const wanted = [...JPEG_TAGS, ...CAMERA_TAGS, 'Orientation'].map((tag) => `-${tag}`);
  // Only the narrower groups keep several JPEGs of one name apart.
  const tags = await tagsOf(file, `.${extension}`, ['-G1', '-b', ...wanted]);
  if (!('SourceFile' in tags)) throw new Error('ExifTool could not read the file');
  const named = (name: string): string[] =>
    Object.entries(tags).flatMap(([key, value]) => (key.endsWith(`:${name}`) ? String(value) : []));
  const orientation = Number(tags['IFD0:Orientation']);
  return {
    jpegs: JPEG_TAGS.flatMap(named).map((text) => Buffer.from(text.replace('base64:', ''), 'base64')),
    camera: Object.fromEntries(
      CAMERA_TAGS.flatMap((name) =>
        named(name)
          .slice(0, 1)
          .map((text) => [name, text]),
      ),
    ),
    orientation: orientation >= 1 && orientation <= 8 ? orientation : 1,
    clues: cluesIn(tags, { written: [] }),
  };
}

function cluesIn(tags: Record<string, unknown>, known: Clues): Clues {
  const texts = (name: string): string[] =>
    Object.entries(tags)
      .filter(([key]) => key.endsWith(`:${name}`) && !CLOCK_TAGS.includes(key))
      .map(([, value]) => String(value));
  const times = CAPTURE_TAGS.flatMap(texts);
  const instant = times
    .flatMap((text) => (IN_UTC.test(text) && parseCaptureTime(text)) || [])
    .map(wallMilliseconds)
    .find(isPlausibleInstant);
  const local = times.flatMap((text) => (!IN_UTC.test(text) && parseWrittenTime(text)) || []);
  const [latitude, longitude] = [tags['Composite:GPSLatitude'], tags['Composite:GPSLongitude']];
  const hasPlace = typeof latitude === 'number' && typeof longitude === 'number';
  return {
    ...known,
    written: [...known.written, ...local],
    instant: known.instant ?? instant,
    place: known.place ?? (hasPlace ? { latitude, longitude } : null),
    modified: known.modified ?? parseCaptureTime(texts('ModifyDate')[0] ?? ''),
  };
}

async function tagsOf(
  { content }: MediaFile,
  extension: string,
  more: string[],
): Promise<Record<string, unknown>> {
  const { parseMetadata } = await import('@uswriting/exiftool');
  // A blob is read as it is needed, so a long video is never in memory.
  const bytes =
    typeof content === 'string' ? await openAsBlob(content) : (content as Uint8Array<ArrayBuffer>);
  const wanted = [...CAPTURE_TAGS, ...OTHER_TAGS].map((tag) => `-${tag}`);
  const result = await parseMetadata(new File([bytes], `file${extension}`), {
    args: ['-json', '-n', '-a', '-q', '-q', '-m', '-api', 'LargeFileSupport=1', ...more, ...wanted],
  });
  return result.success ? JSON.parse(result.data)[0] : {};
}
