import { posix } from 'node:path';
import type { AlbumenError } from '../../../shared/errors.ts';
import { fileUnavailable, garbled, nameTaken, notReady, phoneFull, stale } from '../failures.ts';
import { cardOf, checkPath } from '../paths.ts';
import { quote, type ShellResult } from './shell.ts';

/** Where /sdcard leads, and the spelling the gallery uses. */
export const MAIN_STORAGE = '/storage/emulated/0';

/** Android 11, which brought full listings over sync, favourites and a new way to tell the gallery. */
export const ANDROID_11 = 30;

/** How Albumen's scripts say why they stopped. The phone's own tools use none of these codes. */
export const EXIT = {
  locked: 70,
  unmounted: 71,
  noFolder: 72,
  garbled: 73,
  stale: 74,
  nameTaken: 75,
  otherPhone: 76,
} as const;

export function absolute(path: string): string {
  checkPath(path);
  return cardOf(path) ? path : posix.join(MAIN_STORAGE, path);
}

/** The reverse of `absolute`. */
export function phonePath(absolutePath: string): string {
  return absolutePath.startsWith(`${MAIN_STORAGE}/`)
    ? absolutePath.slice(MAIN_STORAGE.length + 1)
    : absolutePath;
}

/**
 * Exits unless the main storage is open. Before the first unlock it is missing, empty, or holds only
 * encrypted names, which are base64 and at least 22 characters long.
 */
const REQUIRE_UNLOCKED = `
case $(getprop sys.user.0.ce_available) in '' | true) ;; *) exit ${EXIT.locked} ;; esac
unlocked=
for entry in ${MAIN_STORAGE}/*; do
  name=\${entry##*/}
  if [[ -e $entry && (\${#name} -lt 22 || $name = *[!A-Za-z0-9+,_-]*) ]]; then unlocked=1; break; fi
done
[ "$unlocked" ] || exit ${EXIT.locked}`;

/** An ejected card may leave its mount point behind: empty, and on the same device as its parent. */
const CARD_IS_MOUNTED = `[ -d "$card" ] &&
  { [ "$(ls -A "$card")" ] || [ "$(stat -c %d "$card")" != "$(stat -c %d /storage)" ]; }`;

/** A script that prints each mounted card on a line. */
export const PRINT_CARDS = `for card in /storage/????-????; do if ${CARD_IS_MOUNTED}; then echo "$card"; fi; done`;

/** A script that exits unless the path's volume is unlocked and mounted. */
export function requireVolume(path: string): string {
  const card = cardOf(path);
  if (!card) return REQUIRE_UNLOCKED;
  return `${REQUIRE_UNLOCKED}
card=${quote(card)}
${CARD_IS_MOUNTED} || exit ${EXIT.unmounted}`;
}

/** adbd and the phone's tools report a full disk only in the error's text. */
export function writeFailure(path: string, words: string): AlbumenError {
  return /No space left on device|quota exceeded/i.test(words)
    ? phoneFull(path)
    : fileUnavailable(path, words);
}

/** Throws the error that a script's exit code stands for. */
export function checkExit({ code, stderr }: ShellResult, path: string, replaced = path): void {
  switch (code) {
    case 0:
      return;
    case EXIT.locked:
      throw notReady('locked');
    case EXIT.unmounted:
      throw fileUnavailable(path, 'the card is not in the phone');
    case EXIT.garbled:
      throw garbled(path);
    case EXIT.stale:
      throw stale(replaced);
    case EXIT.nameTaken:
      throw nameTaken(path);
    default:
      throw writeFailure(path, stderr || `exit code ${code}`);
  }
}
