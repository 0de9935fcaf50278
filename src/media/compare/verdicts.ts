import type { CaptureTime } from '../../shared/photo.ts';
import type { Reason } from '../../shared/reasons.ts';
import type { Comparison } from '../media.ts';
import type { MediaFile } from '../read/media-file.ts';
import type { Size } from '../read/still.ts';
import type { Likeness } from './match.ts';

type Relation = Comparison['relation'];

/** Whether two files give the same capture time. `unknown` if either gives none. */
export type Timing = 'same' | 'different' | 'unknown';

/** Below this share of the original's pixels along each side, a copy has far fewer. */
const LEAST_RESOLUTION = 0.8;

export function degraded(evidence: Reason, relation: Relation = 'unknown'): Comparison {
  return { relation, degraded: true, evidence };
}

export function fit(evidence: Reason, relation: Relation): Comparison {
  return { relation, degraded: false, evidence };
}

export const TAKEN_AT_ANOTHER_TIME = fit({ code: 'other-time' }, 'unrelated');

/** Times within `tolerance` seconds are the same, by the wall clock or, where both give a zone, as instants. */
export function timingOf(one: CaptureTime | null, other: CaptureTime | null, tolerance = 0): Timing {
  if (!one || !other) return 'unknown';
  const isNear = (zone: string, otherZone: string): boolean =>
    Math.abs(Date.parse(one.takenAt + zone) - Date.parse(other.takenAt + otherZone)) <= tolerance * 1000;
  const isSameInstant = one.takenOffset && other.takenOffset && isNear(one.takenOffset, other.takenOffset);
  return isSameInstant || isNear('Z', 'Z') ? 'same' : 'different';
}

/** For two pictures that match. Two shots of one scene match too, so that alone does not make an edit. */
export function byLikeness(likeness: Likeness, timing: Timing, size: Size, original: Size): Comparison {
  const { kind, span, showsMore } = likeness;
  const edge = ({ width, height }: Size): number => Math.max(width, height);
  const resolution = edge(size) / (edge(original) * span);
  const matched = { match: kind, size, original };
  const isCertain = timing === 'same' || (timing === 'unknown' && kind !== 'featureless' && !showsMore);
  if (resolution < LEAST_RESOLUTION) {
    const percent = Math.max(1, Math.round(resolution ** 2 * 100));
    return degraded({ code: 'less-detail', percent, ...matched }, isCertain ? 'same' : 'unknown');
  }
  if (isCertain) return fit({ code: 'same-detail', ...matched }, 'same');
  if (timing === 'different') return TAKEN_AT_ANOTHER_TIME;
  return showsMore ? fit({ code: 'wider-view' }, 'unrelated') : fit({ code: 'too-plain' }, 'unknown');
}

/** For two files whose pictures could not be matched. */
export function byPixelCount(timing: Timing, size: Size, original: Size): Comparison {
  if (timing === 'different') return TAKEN_AT_ANOTHER_TIME;
  const evidence: Reason = { code: 'sizes-only', size, original };
  return { relation: 'unknown', degraded: hasFarFewerPixels(size, original), evidence };
}

export function hasFarFewerPixels(size: Size, original: Size): boolean {
  return size.width * size.height < original.width * original.height * LEAST_RESOLUTION ** 2;
}

/** Judged by both ends of the shorter file, so that a long video is not read through. */
export function isStartOf(candidate: MediaFile, original: MediaFile): boolean {
  const length = candidate.head.length;
  const isSameAt = (offset: number): boolean =>
    candidate.read(offset, length).equals(original.read(offset, length));
  return candidate.size < original.size && isSameAt(0) && isSameAt(candidate.size - length);
}
