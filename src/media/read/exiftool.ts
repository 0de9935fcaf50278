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
const OTHER_TAGS = ['ModifyDate', 'GPSLatitude', 'GPSLongitude'];

/** These are a video's own clock, which is in UTC though it does not say so, and has been read already. */
const CLOCK_TAGS = ['QuickTime:CreateDate', 'QuickTime:ModifyDate'];
const IN_UTC = /(Z|\+00:00)$/;

/**
 * Adds what ExifTool finds. It knows every maker's notes and every old container, but runs as WebAssembly and
 * takes half a second a file, so it is asked only where the quick readers fall short.
 */
export async function withExifTool(file: MediaFile, known: Clues): Promise<Clues> {
  const tags = await tagsOf(file);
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

async function tagsOf({ content, head }: MediaFile): Promise<Record<string, unknown>> {
  const { parseMetadata } = await import('@uswriting/exiftool');
  // A blob is read as it is needed, so a long video is never in memory.
  const bytes =
    typeof content === 'string' ? await openAsBlob(content) : (content as Uint8Array<ArrayBuffer>);
  const wanted = [...CAPTURE_TAGS, ...OTHER_TAGS].map((tag) => `-${tag}`);
  const result = await parseMetadata(new File([bytes], `file${extensionByContent(head) ?? ''}`), {
    args: ['-json', '-n', '-a', '-G', '-q', '-q', '-m', '-api', 'LargeFileSupport=1', ...wanted],
  });
  return result.success ? JSON.parse(result.data)[0] : {};
}
