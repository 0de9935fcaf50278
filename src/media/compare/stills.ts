import type { SharpOptions } from 'sharp';
import { limitPassedBy, openPicture } from '../decode/picture.ts';
import type { Comparison } from '../media.ts';
import { isVideo } from '../read/format.ts';
import { inspectStill } from '../read/inspect-still.ts';
import { payloadsOf, QUANTISATION } from '../read/jpeg.ts';
import type { MediaFile } from '../read/media-file.ts';
import type { Size } from '../read/still.ts';
import { CANDIDATE_EDGE, greyOf, ORIGINAL_EDGE } from './decode.ts';
import type { Grey } from './grey.ts';
import { likenessOf, looseLikenessOf } from './match.ts';
import {
  byLikeness,
  byPixelCount,
  degraded,
  fit,
  hasFarFewerPixels,
  TAKEN_AT_ANOTHER_TIME,
  timingOf,
} from './verdicts.ts';

/** JPEG's coarsest shades are rounded to steps this large at quality 25, where blocks are plain to see. */
const BLOCKY_STEP = 26;

/** Null where neither their pixels nor their capture times tell. */
export async function compareStills(candidate: MediaFile, original: MediaFile): Promise<Comparison | null> {
  if (isVideo(candidate.format)) return fit({ code: 'copy-is-video' }, 'unrelated');
  const { size, captured } = inspectStill(candidate);
  const { size: originalSize, captured: originalCaptured } = inspectStill(original);
  const timing = timingOf(captured, originalCaptured);
  const undecoded = timing === 'different' ? TAKEN_AT_ANOTHER_TIME : null;
  if (limitPassedBy(candidate, size)) return undecoded;
  if (limitPassedBy(original, originalSize))
    return size && originalSize ? byPixelCount(timing, size, originalSize) : undecoded;

  // Some cameras write flaws that decoders only warn of. If the original has them, the candidate may too.
  const flawless = await greyStill(original, originalSize, ORIGINAL_EDGE, 'warning');
  const before = flawless ?? (await greyStill(original, originalSize, ORIGINAL_EDGE, 'truncated'));
  if (!before) return undecoded;
  // A photo from another time may be from another camera, with flaws of its own.
  const failOn = flawless && timing !== 'different' ? 'warning' : 'truncated';
  const after = await greyStill(candidate, size, CANDIDATE_EDGE, failOn);
  if (!after) return degraded({ code: 'copy-unopenable' });
  if (!size || !originalSize) return undecoded;

  const step = quantisationStep(candidate);
  const isBlocky = step >= BLOCKY_STEP && step >= 3 * quantisationStep(original);
  // Skips the slow matching: a card whose counter was reset can have a thousand reused names.
  if (timing === 'different' && !isBlocky && !hasFarFewerPixels(size, originalSize)) {
    const again = await greyStill(original, originalSize, CANDIDATE_EDGE, 'truncated');
    return again?.equals(after) ? fit({ code: 'copy-redated' }, 'same') : undecoded;
  }

  const likeness = likenessOf(after, before) ?? (timing === 'same' ? looseLikenessOf(after, before) : null);
  // Heavy compression can leave too little of a plain picture to match.
  const isSameSize = size.width === originalSize.width && size.height === originalSize.height;
  if (isBlocky && (likeness || (timing !== 'different' && isSameSize))) {
    return degraded({ code: 'copy-overcompressed' }, likeness ? 'same' : 'unknown');
  }
  if (likeness) return byLikeness(likeness, timing, size, originalSize);
  // A camera whose clock has stopped gives every photo one time, so that alone does not make an edit.
  return timing === 'same'
    ? fit({ code: 'same-time-only' }, 'unknown')
    : fit({ code: 'picture-unmatched', size }, 'unrelated');
}

/** The mean step of the ten coarsest brightness frequencies, or 0 for what is not an 8-bit JPEG. */
function quantisationStep(file: MediaFile): number {
  const tables = file.format === 'jpeg' ? payloadsOf(file, QUANTISATION) : [];
  const brightness = tables.find((table) => table[0] === 0)?.subarray(1, 11);
  return (brightness?.reduce((sum, step) => sum + step, 0) ?? 0) / 10;
}

function greyStill(
  file: MediaFile,
  size: Size | null,
  edge: number,
  failOn: SharpOptions['failOn'],
): Promise<Grey | null> {
  return greyOf(openPicture(file, size, edge, { failOn, ignoreIcc: true }), edge);
}
