import type { CaptureTime } from '../../shared/photo.ts';

const DAY = 86_400_000;

/**
 * What a photo's age goes by, in milliseconds. Copying to another phone resets every mtime, so that counts
 * only where the capture time is in the future, as from a camera whose clock is wrong.
 */
export function instantOf({ takenAt, takenOffset }: CaptureTime, mtime: number, now: number): number {
  // With no offset, it is read in this computer's zone, which may be up to a day out.
  const taken = Date.parse(takenAt + (takenOffset ?? ''));
  return taken <= now + DAY ? taken : mtime * 1000;
}

/** Whether a keep rule of this many days covers a photo. */
export function isRecent(taken: CaptureTime, mtime: number, days: number, now: number): boolean {
  return days > 0 && instantOf(taken, mtime, now) > now - days * DAY;
}
