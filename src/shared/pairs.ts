// What makes two files one shot. A name alone is not enough: cameras' counters come round again.

import { stemOf } from './media-kind.ts';
import type { CaptureTime } from './photo.ts';

/** In milliseconds. */
export const MOMENT = 5000;

/** Equal for the files of one shot. A Pixel's two end in `.RAW-01.COVER.jpg` and `.RAW-02.ORIGINAL.dng`. */
export function shotOf(name: string): string {
  return stemOf(name)
    .replace(/\.RAW-\d\d\.[^/]*$/, '')
    .toLowerCase();
}

/** In milliseconds, by the clock on the wall. */
export function timeBetween(one: CaptureTime, other: CaptureTime): number {
  return Math.abs(Date.parse(`${one.takenAt}Z`) - Date.parse(`${other.takenAt}Z`));
}
