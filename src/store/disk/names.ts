import { mkdir, stat } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { ignoring } from '../../common/system-errors.ts';
import { levelsOf } from '../../shared/album-path.ts';

interface Dialect {
  forbidden: RegExp;
  maxBytes: number;
}

const POSIX: Dialect = { forbidden: /[/\0]|^\.\.?$|^$/g, maxBytes: 255 };

/** What Windows, FAT, shares and encrypted folders all accept. */
export const PORTABLE: Dialect = {
  forbidden: /[/\\:*?"<>|\p{Cc}]|[. ]$|^$|^(?=(?:con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]) *(?:\.|$))/giu,
  maxBytes: 140,
};

const NATIVE: Dialect = process.platform === 'win32' ? { ...PORTABLE, maxBytes: 255 } : POSIX;
const MAX_EXTENSION_BYTES = 16;

/** One safe path segment for any name, unchanged where possible. Later copies get ` (2)`, ` (3)`… */
export function diskName(name: string, copy = 1, dialect: Dialect = NATIVE): string {
  const safe = name.toWellFormed().replace(dialect.forbidden, '_');
  const extension = Buffer.byteLength(extname(safe)) <= MAX_EXTENSION_BYTES ? extname(safe) : '';
  const stem = safe.slice(0, safe.length - extension.length);
  const ending = copy > 1 ? ` (${copy})${extension}` : extension;
  const room = dialect.maxBytes - Buffer.byteLength(ending);
  if (Buffer.byteLength(stem) <= room) return stem + ending;
  // Encoding stops before a character that does not fit. The tilde shows that the name was cut.
  const { read } = new TextEncoder().encodeInto(stem, new Uint8Array(room - 1));
  return `${stem.slice(0, read)}~${ending}`;
}

/** Offers `take` one path after another for this name until it accepts one, and returns that path. */
export async function claimName(
  folder: string,
  name: string,
  take: (path: string) => Promise<boolean>,
): Promise<string> {
  const search = async (dialect: Dialect): Promise<string> => {
    for (let copy = 1; ; copy++) {
      const path = join(folder, diskName(name, copy, dialect));
      if (await take(path)) return path;
    }
  };
  // A disk can be stricter than its system, such as exFAT under Linux.
  return (await search(NATIVE).catch(ignoring('EINVAL', 'EILSEQ', 'ENAMETOOLONG'))) ?? search(PORTABLE);
}

/** An album's folder under `root`, made level by level, so that no name can lead out of it. */
export async function claimAlbumFolder(root: string, album: string): Promise<string> {
  let folder = root;
  for (const level of levelsOf(album)) folder = await claimFolder(folder, level);
  return folder;
}

/** Where that folder is, relative to `root`, unless a file was in its way or the disk refused a name. */
export function usualFolderOf(album: string): string {
  return levelsOf(album)
    .map((level) => diskName(level))
    .join('/');
}

/** The folder of this name in `parent`, made if need be. A file in its way is left alone. */
export function claimFolder(parent: string, name: string): Promise<string> {
  return claimName(parent, name, async (path) => {
    await mkdir(path).catch(ignoring('EEXIST'));
    return (await stat(path).catch(ignoring('ENOENT')))?.isDirectory() ?? false;
  });
}
