import { isUtf8 } from 'node:buffer';
import { constants, type Dirent, existsSync } from 'node:fs';
import { access, lstat, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import pMap from 'p-map';
import { mediaKindOf } from '../../../shared/media-kind.ts';
import type { PhoneFile } from '../../../shared/phone.ts';
import { pathIn } from '../../sync/paths.ts';
import type { Listing } from '../../sync/phone.ts';
import { UNREADABLE } from '../failures.ts';
import { NO_MEDIA, PRIVATE_FOLDERS } from '../gallery-rules.ts';
import { errnoOf, isAbsence, phoneFileOf } from './files.ts';
import type { Root } from './root.ts';

/** Found at the top of every library on a disk. */
const LIBRARY_MARKER = '.albumen/library.json';

const CONCURRENT_STATS = { concurrency: 16 };

export async function listFolder(root: Root, folder: string): Promise<Listing> {
  const dir = root.locate(folder);
  const listing: Listing = {
    complete: true,
    files: [],
    unreadable: [],
    now: Math.floor(Date.now() / 1000),
    exists: true,
  };
  await root.check();
  try {
    if (await root.isLinked(dir))
      return { complete: false, reason: `${folder} is a link to another folder.` };
    const names = await readdir(dir, 'buffer').catch((error: unknown) => {
      if (errnoOf(error) !== 'ENOENT') throw error;
      listing.exists = false;
      return [];
    });
    const addEntry = async (name: Buffer): Promise<void> => {
      const path = pathIn(folder, name.toString());
      const found = isUtf8(name) ? await examine(join(dir, name.toString()), path) : UNREADABLE.name;
      if (typeof found === 'string') listing.unreadable.push({ path, reason: found });
      else if (found) listing.files.push(found);
    };
    await pMap(names, addEntry, CONCURRENT_STATS);
    if (await root.looksUnmounted()) {
      return { complete: false, reason: `${root.dir} is empty, as it would be with its disk unplugged.` };
    }
  } catch (error) {
    if (!errnoOf(error)) throw error;
    await root.checkVolume();
    return { complete: false, reason: `${folder} cannot be read (${errnoOf(error)}).` };
  }
  await root.checkVolume();
  return listing;
}

/** The file, or why it is unreadable, or nothing for a folder or a file that has just gone. */
async function examine(file: string, path: string): Promise<PhoneFile | string | undefined> {
  try {
    const stats = await lstat(file);
    if (stats.isDirectory()) return undefined;
    if (!stats.isFile()) return UNREADABLE.kind;
    if ((stats.mode & constants.S_IROTH) === 0) await access(file, constants.R_OK);
    return phoneFileOf(path, stats);
  } catch (error) {
    return isAbsence(error) ? undefined : UNREADABLE.denied;
  }
}

export async function listMedia(root: Root): Promise<PhoneFile[]> {
  const files: PhoneFile[] = [];
  const folders = ['.'];
  await root.check();
  for (const folder of folders) {
    const dir = join(root.dir, folder);
    const entries = await readdir(dir, { withFileTypes: true }).catch(() => []);
    if (folder !== '.' && entries.some(({ name }) => name === NO_MEDIA)) continue;
    if (existsSync(join(dir, LIBRARY_MARKER))) continue;
    const addEntry = async (entry: Dirent): Promise<void> => {
      const path = pathIn(folder, entry.name);
      if (entry.name.startsWith('.') || PRIVATE_FOLDERS.includes(path)) return;
      if (entry.isDirectory()) folders.push(path);
      if (!entry.isFile() || !mediaKindOf(path)) return;
      const found = await examine(join(dir, entry.name), path);
      if (typeof found === 'object') files.push(found);
    };
    await pMap(entries, addEntry, CONCURRENT_STATS);
  }
  await root.checkVolume();
  return files;
}
