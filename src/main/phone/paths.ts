import { posix } from 'node:path';
import { type AlbumenError, misuse } from '../../shared/errors.ts';
import type { Expected, PhoneFile } from '../../shared/phone.ts';
import { foldName } from '../sync/paths.ts';
import { isTemporary, type Placement } from '../sync/phone.ts';

const CARD = /^\/storage\/[0-9A-F]{4}-[0-9A-F]{4}(?=\/|$)/i;

/** The card a path is on, or undefined on the phone's own storage. */
export function cardOf(path: string): string | undefined {
  return CARD.exec(path)?.[0];
}

/** Whether a folder is the top of its volume. */
export function isTopFolder(folder: string): boolean {
  return folder === (cardOf(folder) ?? '.');
}

/** Refuses a path that is not in canonical form, so that none can lead out of the storage. */
export function checkPath(path: string): void {
  if (path === '.') return;
  const segments = (cardOf(path) ? path.slice(1) : path).split('/');
  if (path.includes('\0') || segments.some((segment) => ['', '.', '..'].includes(segment))) {
    throw notOnPhone(path);
  }
}

export function notOnPhone(path: string): AlbumenError {
  return misuse(
    `“${path}” is not a path in the phone’s or folder’s storage.`,
    'Write it as the list of albums does, for example DCIM/Camera.',
  );
}

export function checkTemporary(path: string): void {
  checkPath(path);
  if (!isTemporary(path)) {
    throw misuse(`“${path}” is not one of Albumen’s temporary files.`, 'It was left alone.');
  }
}

export function checkPlacement({ path, temporaryPath, replaces }: Placement): void {
  checkTemporary(temporaryPath);
  for (const visible of replaces ? [path, replaces.path] : [path]) {
    checkPath(visible);
    if (posix.dirname(visible) !== posix.dirname(temporaryPath)) {
      throw misuse(`“${visible}” is not beside “${temporaryPath}”.`, 'Nothing was changed.');
    }
  }
}

/** Refuses anything but two different files in one folder. */
export function checkPair({ path }: Expected, kept: Expected): void {
  checkPath(path);
  checkPath(kept.path);
  if (posix.dirname(path) !== posix.dirname(kept.path) || foldName(path) === foldName(kept.path)) {
    throw misuse(`“${kept.path}” is not another file beside “${path}”.`, 'Nothing was changed.');
  }
}

/** Whether a file is as it was when listed. */
export function isSameFile(listed: PhoneFile, now: Omit<PhoneFile, 'path'> | undefined): boolean {
  return listed.size === now?.size && listed.mtime === now.mtime && listed.ctime === now.ctime;
}
