import { posix } from 'node:path';
import { mediaKindOf } from '../../shared/media-kind.ts';
import type { PhoneFile } from '../../shared/phone.ts';
import { cardOf, isTopFolder } from './paths.ts';

/** Hides its folder and everything below. Android ignores one at the top of a volume. */
export const NO_MEDIA = '.nomedia';

/** Apps' private files, from the top of a volume. Android/media is theirs too, but galleries show it. */
export const PRIVATE_FOLDERS = ['Android/data', 'Android/obb'];

/** The files a gallery shows, out of a set that includes the `.nomedia` markers. */
export function shownInGallery(files: PhoneFile[]): PhoneFile[] {
  const markers = files.filter(({ path }) => path.endsWith(`/${NO_MEDIA}`));
  const marked = new Set(markers.map(({ path }) => posix.dirname(path)));
  const verdicts = new Map<string, boolean>();

  function isShown(folder: string): boolean {
    let shown = verdicts.get(folder);
    if (shown === undefined) {
      const card = cardOf(folder);
      shown =
        isTopFolder(folder) ||
        (!marked.has(folder) &&
          !posix.basename(folder).startsWith('.') &&
          !PRIVATE_FOLDERS.includes(card ? folder.slice(card.length + 1) : folder) &&
          isShown(posix.dirname(folder)));
      verdicts.set(folder, shown);
    }
    return shown;
  }

  return files.filter(
    ({ path }) => !posix.basename(path).startsWith('.') && mediaKindOf(path) && isShown(posix.dirname(path)),
  );
}
