import type { Marking } from '../media.ts';
import { markingOf } from '../stamp.ts';
import type { MediaFile } from './media-file.ts';
import { metadataBytesOf } from './metadata-bytes.ts';
import { readStill, type StillFacts } from './still.ts';
import { xmpSourcesOf } from './xmp.ts';

export interface InspectedStill extends StillFacts {
  marking: Marking;
  xmpSources: Buffer[];
}

/** A still picture's metadata and stamp, read without decoding it. */
export function inspectStill(file: MediaFile): InspectedStill {
  const metadata = metadataBytesOf(file);
  const xmpSources = xmpSourcesOf(file, metadata);
  return { ...readStill(file, metadata, xmpSources), marking: markingOf(file, xmpSources), xmpSources };
}
