import { posix } from 'node:path';
import { misuse } from '../../shared/errors.ts';
import { mediaKindOf } from '../../shared/media-kind.ts';
import { nameOf } from '../../shared/names.ts';
import { EVERYTHING } from '../../shared/phone.ts';

export function folderOf(path: string): string {
  return posix.dirname(path);
}

export { nameOf };

/** The nearest first, and `EVERYTHING` last. */
export function foldersAbove(path: string): string[] {
  if (path === EVERYTHING) return [];
  const above = path === '.' ? EVERYTHING : folderOf(path);
  return [above, ...foldersAbove(above)];
}

/** Whether a gallery would take the file for a photo or video, by its name. */
export function isPicture(path: string): boolean {
  return !nameOf(path).startsWith('.') && mediaKindOf(path) !== undefined;
}

export function pathIn(folder: string, name: string): string {
  // A joined string is stored in one piece, so a long listing takes less memory and sorts faster.
  return folder === '.' ? name : [folder, name].join('/');
}

/** Empty for the phone's own storage. */
export function volumeOf(path: string): string {
  return /^\/storage\/[^/]+/.exec(path)?.[0] ?? '';
}

/** Equal for names, or paths, that a phone takes to be the same. */
export function foldName(name: string): string {
  return name.normalize('NFC').toLowerCase().replaceAll('ς', 'σ');
}

const OWN_STORAGE = /^\/(sdcard|storage\/emulated\/0|storage\/self\/primary)(\/|$)/;

/** A path as a person may type it, in the one form that phones and the index use. */
export function normalisePath(typed: string): string {
  const path = posix.normalize(posix.normalize(typed).replace(OWN_STORAGE, './')).replace(/(.)\/$/, '$1');
  const outside = path.split('/')[0] === '..' || (posix.isAbsolute(path) && !volumeOf(path));
  if (typed === '' || outside || path.includes('\0')) {
    throw misuse(
      `"${typed}" is not a path in the phone's storage.`,
      'Give it as the list of albums shows it, such as DCIM/Camera.',
    );
  }
  return path;
}

/** The same for a link's path, which may be `EVERYTHING`. */
export function normaliseLinkPath(typed: string): string {
  return typed === EVERYTHING ? typed : normalisePath(typed);
}

/** Without the leading part that names the phone's own storage. */
export function normaliseGlob(typed: string): string {
  return typed.replace(OWN_STORAGE, '');
}

/** Apps' private files, from the top of a volume. Android/media is theirs too, but galleries show it. */
export const PRIVATE_FOLDERS = ['Android/data', 'Android/obb'];

export function isPrivate(path: string): boolean {
  const onVolume = `${path.slice((volumeOf(path).length || -1) + 1)}/`;
  return PRIVATE_FOLDERS.some((folder) => onVolume.startsWith(`${folder}/`));
}

/** The package whose folder under `Android/media` holds the path. */
export function owningApp(path: string): string | undefined {
  return /^\/?Android\/media\/([^/]+)\//i.exec(path.slice(volumeOf(path).length))?.[1];
}

/** Whether a listing of the whole phone takes it in: it is not private, and has no dot name in it. */
export function isWalked(path: string): boolean {
  return !isPrivate(path) && !/(^|\/)\.[^/]/.test(path);
}

export function isWithin(path: string, folder: string): boolean {
  if (folder === EVERYTHING) return true;
  return path === folder || path.startsWith(`${folder}/`) || (folder === '.' && !posix.isAbsolute(path));
}
