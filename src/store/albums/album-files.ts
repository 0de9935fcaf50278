import { lstatSync } from 'node:fs';
import { constants, copyFile, lstat, mkdir, rm, rmdir, unlink } from 'node:fs/promises';
import { dirname, join, posix, relative, sep } from 'node:path';
import { holds, moveToFreeName, setMtime, statIfPresent, tryLink } from '../../common/files.ts';
import { ignoring } from '../../common/system-errors.ts';
import type { DiskContent } from '../disk/disk-content.ts';
import { claimAlbumFolder, claimFolder, claimName, usualFolderOf } from '../disk/names.ts';
import type { Volume } from '../disk/volume.ts';
import type { AlbumFile, Ledger } from './ledger.ts';
import { lookAt } from './listing.ts';
import { copyDurably, type StoredFiles } from './stored-files.ts';

export type Wanted = Omit<AlbumFile, 'path' | 'owned' | 'inode' | 'ctime'>;

/**
 * `link`: the stored file itself. `written-to`: the same, but something changed it in place.
 * `copy`: another file with the version's bytes. `gone`: nothing, or somebody else's file.
 */
export type Condition = 'link' | 'written-to' | 'copy' | 'gone';

export interface Placing extends Pick<Ledger, 'isClaimed' | 'foundAt'> {
  mayLink: boolean;
  /** A separate copy of the same photo that has just been hashed. It is moved if `spare`, and else shared. */
  copy?: { file: AlbumFile; spare: boolean };
}

/** FAT keeps times to two seconds. */
export const MTIME_TOLERANCE_MS = 2000;

/** The files under `Albums/`, one at a time. */
export class AlbumFiles {
  readonly #volume: Volume;
  readonly #content: DiskContent;
  readonly #stored: StoredFiles;
  readonly root: string;
  readonly #folders = new Map<string, Promise<string>>();

  constructor(volume: Volume, content: DiskContent, stored: StoredFiles) {
    this.#volume = volume;
    this.#content = content;
    this.#stored = stored;
    this.root = join(volume.folder, 'Albums');
  }

  pathOf(file: Pick<AlbumFile, 'path'>): string {
    return join(this.root, file.path);
  }

  async conditionOf(file: AlbumFile): Promise<Condition> {
    const path = this.pathOf(file);
    const stats = await statIfPresent(path);
    if (!stats) return 'gone';
    if (!(await this.isLink(path, file))) return (await holds(path, file)) ? 'copy' : 'gone';
    const untouched = stats.size === file.size && stats.mtimeMs === file.mtime * 1000;
    return untouched || (await holds(path, file)) ? 'link' : 'written-to';
  }

  /** As `conditionOf`, but a link is never read. */
  async isGone(file: AlbumFile): Promise<boolean> {
    const isLink = await this.isLink(this.pathOf(file), file).catch(() => false);
    return !isLink && (await this.conditionOf(file)) === 'gone';
  }

  async create(wanted: Wanted, placing: Placing): Promise<AlbumFile> {
    setMtime(this.#content.pathOf(wanted.object), wanted.mtime);
    const file = await this.#place(wanted, placing).catch(() => undefined);
    if (file) return file;
    // The album's folder may have been removed since it was last used.
    this.#folders.delete(wanted.album);
    return this.#place(wanted, placing);
  }

  remove(file: Pick<AlbumFile, 'path'>): Promise<void> {
    return unlink(this.pathOf(file));
  }

  /** Removes these folders, and then those around them, so far as they are empty. */
  async prune(folders: Iterable<string>): Promise<void> {
    for (let folder of new Set(folders)) {
      const isRemoved = (): Promise<boolean> =>
        rmdir(join(this.root, folder)).then(
          () => true,
          () => false,
        );
      while (folder !== '.' && (await isRemoved())) folder = posix.dirname(folder);
    }
  }

  /** Gives each album in `present` a folder, photos or not, and takes the empty ones of `former` albums away. */
  async showAlbums(present: string[], former: string[]): Promise<void> {
    await this.prune(former.map(usualFolderOf));
    this.#folders.clear();
    // One name that the disk refuses must not keep the others from showing.
    for (const album of present) await this.#folderOf(album).catch(() => {});
  }

  /** Frees the name without losing what somebody wrote to the file. */
  async setAside(file: Pick<AlbumFile, 'path' | 'name'>): Promise<void> {
    const folder = await claimFolder(this.#volume.folder, 'Set aside');
    await claimName(folder, file.name, (to) => moveToFreeName(this.pathOf(file), to));
  }

  async #place(wanted: Wanted, { isClaimed, foundAt, mayLink, copy }: Placing): Promise<AlbumFile> {
    const folder = await this.#folderOf(wanted.album);
    const within = (path: string): string => relative(this.root, path).replaceAll(sep, '/');
    const source = mayLink ? this.#content.pathOf(wanted.object) : copy && this.pathOf(copy.file);
    const links = source && (await this.#stored.method()) !== 'clone';
    let owned = true;
    const path = await claimName(folder, wanted.name, async (candidate) => {
      if (copy?.spare && (await moveToFreeName(this.pathOf(copy.file), candidate))) return true;
      const outcome = links ? tryLink(source, candidate) : 'unsupported';
      if (outcome === 'linked') return true;
      if (outcome === 'unsupported' && !(await statIfPresent(candidate)))
        return this.#copy(wanted, candidate);
      // A run that was killed may have got this far already.
      if (await this.isLink(candidate, wanted)) return true;
      if (isClaimed(within(candidate))) return false;
      // A file that a person saved here becomes Albumen's own once the library has it.
      if (foundAt(within(candidate))?.sha256 === wanted.sha256) return holds(candidate, wanted);
      if (!(await isTwin(candidate, wanted))) return false;
      // Albumen's own files are read-only, which tells them apart once the ledger is lost.
      owned = ((await lstat(candidate)).mode & 0o222) === 0;
      return true;
    });
    const look = lookAt(path);
    return { ...wanted, path: within(path), owned, inode: look?.ino ?? null, ctime: look?.ctimeMs ?? null };
  }

  #folderOf(album: string): Promise<string> {
    const make = async (): Promise<string> => {
      this.#volume.assertPresent();
      await mkdir(this.root).catch(ignoring('EEXIST'));
      return claimAlbumFolder(this.root, album);
    };
    const folder = this.#folders.get(album) ?? make();
    this.#folders.set(album, folder);
    return folder;
  }

  async #copy({ object, size, mtime }: Wanted, path: string): Promise<boolean> {
    const [stored, method] = [this.#content.pathOf(object), await this.#stored.method()];
    if (method === 'link') await this.#stored.assertRoom(size);
    const temporary = join(dirname(path), `.albumen-${object}.tmp`);
    await rm(temporary, { force: true });
    try {
      // A clone writes no data, so a backup is spared a flush for each file.
      if (method === 'clone') {
        await copyFile(stored, temporary, constants.COPYFILE_FICLONE);
        setMtime(temporary, mtime);
      } else await copyDurably(stored, temporary, mtime);
      return await moveToFreeName(temporary, path);
    } finally {
      await rm(temporary, { force: true });
    }
  }

  /** Both are looked at directly, which costs a fraction of the thread pool's round trip. */
  async isLink(path: string, { object }: Wanted): Promise<boolean> {
    // File numbers on Windows do not fit a double.
    const look = (each: string) => lstatSync(each, { bigint: true, throwIfNoEntry: false });
    const file = look(path);
    if (!file || file.nlink < 2) return false;
    const stored = look(this.#content.pathOf(object));
    return file.ino === stored?.ino && file.dev === stored.dev;
  }
}

async function isTwin(path: string, wanted: Wanted): Promise<boolean> {
  const stats = await statIfPresent(path);
  return !!stats && Math.abs(stats.mtimeMs - wanted.mtime * 1000) < MTIME_TOLERANCE_MS && holds(path, wanted);
}
