import { isUtf8 } from 'node:buffer';
import { constants, existsSync } from 'node:fs';
import { access, lstat, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import pMap from 'p-map';
import { causeOf } from '../../../shared/errors.ts';
import type { PhoneFile } from '../../../shared/phone.ts';
import { pathIn } from '../../sync/paths.ts';
import type { Listing, ListingScope, WholeListing } from '../../sync/phone.ts';
import { UNREADABLE } from '../failures.ts';
import { ListingBuilder } from '../gallery-rules.ts';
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
    if (await root.looksUnmounted()) return { complete: false, reason: whyEmpty(root) };
  } catch (error) {
    if (!errnoOf(error)) throw error;
    await root.checkVolume();
    return { complete: false, reason: `${folder} cannot be read (${causeOf(error)}).` };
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

export async function listAll(root: Root, scope: ListingScope): Promise<WholeListing> {
  const builder = new ListingBuilder(scope, Math.floor(Date.now() / 1000));
  const folders = ['.'];
  await root.check();
  for (const folder of folders) {
    const dir = join(root.dir, folder);
    if (existsSync(join(dir, LIBRARY_MARKER))) continue;
    const entries = await readdir(dir, { withFileTypes: true }).catch((error: unknown) => {
      builder.cannotList(folder, `${folder} cannot be read (${causeOf(error)}).`);
      return [];
    });
    const paths: string[] = [];
    for (const entry of entries) {
      const path = pathIn(folder, entry.name);
      if (!entry.isDirectory()) {
        if (builder.meets(path)) paths.push(path);
      } else if (isMisnamed(root, path)) builder.cannotList(path, UNREADABLE.name);
      else if (builder.enters(path)) folders.push(path);
    }
    const addFile = async (path: string): Promise<void> => {
      const found = isMisnamed(root, path) ? UNREADABLE.name : await examine(join(root.dir, path), path);
      if (found) builder.add(path, found);
    };
    await pMap(paths, addFile, CONCURRENT_STATS);
  }
  if (await root.looksUnmounted()) builder.cannotList('.', whyEmpty(root));
  await root.checkVolume();
  return builder.listing;
}

/** A name that is not UTF-8 is read with a replacement character, and then names nothing. */
function isMisnamed(root: Root, path: string): boolean {
  return path.includes('\uFFFD') && !existsSync(join(root.dir, path));
}

function whyEmpty(root: Root): string {
  return `${root.dir} is empty, as it would be with its disk unplugged.`;
}
