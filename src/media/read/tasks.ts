import type { Content, Facts, Marking } from '../media.ts';
import { markingOf } from '../stamp.ts';
import { isVideo } from './format.ts';
import { inspectStill } from './inspect-still.ts';
import { withFile } from './media-file.ts';
import { metadataBytesOf } from './metadata-bytes.ts';
import { readVideo } from './video.ts';
import { xmpSourcesOf } from './xmp.ts';

function inspect(content: Content): Promise<Facts> {
  return withFile(content, async (file) => {
    if (file.format === 'unknown')
      return { captured: null, width: null, height: null, marking: markingOf(file, [file.head]) };
    const { captured, size, marking } = isVideo(file.format)
      ? { ...(await readVideo(file)), marking: markingOf(file, [file.head]) }
      : inspectStill(file);
    return { captured, width: size?.width ?? null, height: size?.height ?? null, marking };
  });
}

export async function inspectAll(contents: readonly Content[]): Promise<Facts[]> {
  const facts: Facts[] = [];
  for (const content of contents) facts.push(await inspect(content));
  return facts;
}

export function readMarking(content: Content): Promise<Marking> {
  return withFile(content, (file) => markingOf(file, xmpSourcesOf(file, metadataBytesOf(file))));
}
