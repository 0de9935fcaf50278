import type { PhoneFile } from '../../../shared/phone.ts';

export function isSame(a: Omit<PhoneFile, 'path'> | undefined, b: PhoneFile): boolean {
  return a?.size === b.size && a.mtime === b.mtime && a.ctime === b.ctime;
}
