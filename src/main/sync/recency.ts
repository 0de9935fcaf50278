import type { CaptureTime } from '../../shared/photo.ts';

const DAY = 86_400_000;

/**
 * Whether a keep rule of this many days covers a photo. Copying to another phone resets every mtime, so that counts
 * only where the capture time is in the future, as from a camera whose clock is wrong.
 */
export function isRecent(
  { takenAt, takenOffset }: CaptureTime,
  mtime: number,
  days: number,
  now: number,
): boolean {
  // With no offset, it is read in this computer's zone, which may be up to a day out.
  const taken = Date.parse(takenAt + (takenOffset ?? ''));
  return days > 0 && (taken <= now + DAY ? taken : mtime * 1000) > now - days * DAY;
}
