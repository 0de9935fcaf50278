import type { CaptureTime } from '../../shared/photo.ts';
import type { Comparison } from '../media.ts';
import type { MediaFile } from '../read/media-file.ts';
import type { Size } from '../read/still.ts';
import type { Likeness } from './match.ts';

type Relation = Comparison['relation'];

/** Whether two files give the same capture time. `unknown` if either gives none. */
export type Timing = 'same' | 'different' | 'unknown';

/** Below this share of the original's pixels along each side, a copy has far fewer. */
const LEAST_RESOLUTION = 0.8;

export function degraded(evidence: string, relation: Relation = 'unknown'): Comparison {
  return { relation, degraded: true, evidence };
}

export function fit(evidence: string, relation: Relation): Comparison {
  return { relation, degraded: false, evidence };
}

export const TAKEN_AT_ANOTHER_TIME = fit('It was taken at another time.', 'unrelated');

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
  const subject = {
    whole: 'is the same picture',
    part: 'is a part of the same picture',
    featureless: 'looks the same',
  }[kind];
  const sizes = `${pixels(size)}, against the original's ${pixels(original)}`;
  const isCertain = timing === 'same' || (timing === 'unknown' && kind !== 'featureless' && !showsMore);
  if (resolution < LEAST_RESOLUTION) {
    const share = Math.max(1, Math.round(resolution ** 2 * 100));
    return degraded(
      `It ${subject}, with about ${share}% of the pixels${kind === 'part' ? ' for that part' : ''}: ${sizes}.`,
      isCertain ? 'same' : 'unknown',
    );
  }
  if (isCertain) return fit(`It ${subject}, with about as much detail: ${sizes}.`, 'same');
  if (timing === 'different') return TAKEN_AT_ANOTHER_TIME;
  return showsMore
    ? fit('It shows the same scene, and things beyond the original’s edges.', 'unrelated')
    : fit('Both are too plain to tell apart.', 'unknown');
}

/** For two files whose pictures could not be matched. */
export function byPixelCount(timing: Timing, size: Size, original: Size): Comparison {
  if (timing === 'different') return TAKEN_AT_ANOTHER_TIME;
  const evidence = `It is ${pixels(size)}, against the original's ${pixels(original)}.`;
  return { relation: 'unknown', degraded: hasFarFewerPixels(size, original), evidence };
}

export function hasFarFewerPixels(size: Size, original: Size): boolean {
  return size.width * size.height < original.width * original.height * LEAST_RESOLUTION ** 2;
}

export function pixels({ width, height }: Size): string {
  return `${width} × ${height}`;
}

/** Judged by both ends of the shorter file, so that a long video is not read through. */
export function isStartOf(candidate: MediaFile, original: MediaFile): boolean {
  const length = candidate.head.length;
  const isSameAt = (offset: number): boolean =>
    candidate.read(offset, length).equals(original.read(offset, length));
  return candidate.size < original.size && isSameAt(0) && isSameAt(candidate.size - length);
}
