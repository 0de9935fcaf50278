import type { Comparison, Content } from '../media.ts';
import { isCutShort } from '../read/boxes.ts';
import { isVideo } from '../read/format.ts';
import { type MediaFile, withFile } from '../read/media-file.ts';
import { compareStills } from './stills.ts';
import { degraded, fit, isStartOf } from './verdicts.ts';
import { compareVideos } from './videos.ts';

export function compare(candidate: Content, original: Content): Promise<Comparison> {
  return withFile(candidate, (next) => withFile(original, (previous) => compareFiles(next, previous)));
}

async function compareFiles(candidate: MediaFile, original: MediaFile): Promise<Comparison> {
  if (candidate.size === 0 && original.size > 0) return degraded({ code: 'copy-empty' });
  if (isCutShort(candidate) && !isCutShort(original)) return degraded({ code: 'copy-cut-short' });
  const verdict = await (isVideo(original.format) ? compareVideos : compareStills)(candidate, original);
  if (verdict) return verdict;
  return isStartOf(candidate, original)
    ? degraded({ code: 'copy-is-start' })
    : fit({ code: 'nothing-found' }, 'unknown');
}
