import { timeInName } from '../capture-time.ts';
import type { Content, Dating, Facts, Marking, NamedContent } from '../media.ts';
import { markingOf } from '../stamp.ts';
import { type Clues, datingOf } from './clues.ts';
import { withExifTool } from './exiftool.ts';
import { isRaw, isVideo } from './format.ts';
import { inspectStill } from './inspect-still.ts';
import { type MediaFile, withFile } from './media-file.ts';
import { metadataBytesOf } from './metadata-bytes.ts';
import type { Size } from './still.ts';
import { readVideo } from './video.ts';
import { xmpSourcesOf } from './xmp.ts';

/** With `isRare`, `dateRare` may find a better date. */
export type QuickFacts = Omit<Facts, keyof Dating> & { dating: Dating; isRare: boolean };

async function read(
  file: MediaFile,
): Promise<{ clues: Clues; isRare: boolean; size: Size | null; marking: Marking }> {
  if (file.format !== 'unknown' && !isVideo(file.format)) return inspectStill(file);
  const marking = markingOf(file, [file.head]);
  return isVideo(file.format)
    ? { ...(await readVideo(file)), marking }
    : { clues: { written: [] }, isRare: isRaw(file.head), size: null, marking };
}

function inspect({ content, name }: NamedContent): Promise<QuickFacts> {
  return withFile(content, async (file) => {
    const { clues, isRare, size, marking } = await read(file);
    // Phones save screenshots by the thousand, with makers' trailers and the time in their names.
    const isNamed = file.format === 'jpeg' && timeInName(name)?.dayOnly === false;
    const { width = null, height = null } = size ?? {};
    return { dating: datingOf(clues, name), isRare: isRare && !isNamed, width, height, marking };
  });
}

export async function inspectAll(files: readonly NamedContent[]): Promise<QuickFacts[]> {
  const facts: QuickFacts[] = [];
  for (const file of files) facts.push(await inspect(file));
  return facts;
}

export function dateRare({ content, name }: NamedContent): Promise<Dating> {
  return withFile(content, async (file) =>
    datingOf(await withExifTool(file, (await read(file)).clues), name),
  );
}

export function readMarking(content: Content): Promise<Marking> {
  return withFile(content, (file) => markingOf(file, xmpSourcesOf(file, metadataBytesOf(file))));
}
