import { posix } from 'node:path';
import { AlbumenError } from '../../shared/errors.ts';

export function folderOf(path: string): string {
  return posix.dirname(path);
}

export { nameOf } from '../../shared/names.ts';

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
    throw new AlbumenError(
      'misuse',
      `"${typed}" is not a path in the phone's storage.`,
      'Give it as the list of albums shows it, such as DCIM/Camera.',
    );
  }
  return path;
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(`${folder}/`) || (folder === '.' && !posix.isAbsolute(path));
}
