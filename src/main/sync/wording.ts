import { formatNames } from '../../shared/names.ts';
import type { TrashReason } from '../../shared/photo.ts';

/** `1 photo`, `2,000 photos`. */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export const WHY_TRASHED: Record<TrashReason, string> = {
  deleted: 'It was deleted in the library.',
  vanished: 'It was deleted on the phone, and moving it to the trash was approved.',
  replaced: 'A newer version took its place.',
  mismatched: 'It did not arrive intact, so the upload was discarded.',
  degraded: 'It was a degraded copy, and Repair put its original back.',
};

export function someOf(names: string[]): string {
  return formatNames(names.slice(0, 3), names.length);
}
