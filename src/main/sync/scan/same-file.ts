import type { PhoneFile } from '../../../shared/phone.ts';

export function isSame(a: Omit<PhoneFile, 'path'> | undefined, b: PhoneFile): boolean {
  return a?.size === b.size && a.mtime === b.mtime && a.ctime === b.ctime;
}

/** `at` is in milliseconds. Needs a real ctime, which MTP does not have. */
export function isUnchangedSince({ ctime }: Pick<PhoneFile, 'ctime'>, at: number | null): boolean {
  return (ctime + 1) * 1000 <= (at ?? 0);
}
