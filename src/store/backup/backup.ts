// A backup is a library folder with the same ids and pins, so it can be opened or served as it is.

import { isAbsolute, resolve } from 'node:path';
import { isInside } from '../../common/nesting.ts';
import type { Sources } from '../../common/sources.ts';
import { AlbumenError, misuse, NeedsRebuilding } from '../../shared/errors.ts';
import { requireOutsideArchives } from '../archive/apart.ts';
import { type FolderStorage, openFolder } from '../disk/folder-storage.ts';
import { Volume } from '../disk/volume.ts';
import { openMendingFolder } from '../rebuild/folder.ts';
import { type NewWorkspace, oldestWorkspace } from '../sql/workspaces.ts';
import type { Storage } from '../storage.ts';
import { type CopyOptions, type CopyReport, copyStorage } from './copy.ts';
import { rememberBackup, wasBackedUpTo } from './known-folders.ts';

export interface BackupOptions extends Omit<CopyOptions, 'leader' | 'except'> {
  /** Whether a folder that has held a backup, and holds none now, gets a new one. Otherwise its disk is away. */
  anew?: boolean;
}

function idAt(folder: string): string | null {
  const volume = new Volume(folder);
  try {
    return volume.readId();
  } catch (error) {
    throw volume.explain(error);
  }
}

async function requireApart(location: string, folder: string): Promise<void> {
  if (!isAbsolute(location) || !(await isInside(folder, location))) return;
  throw misuse(`${folder} is within the library itself.`, 'Choose a folder on another disk.');
}

/** Opens a library folder that must already be one. */
export function openExistingFolder(folder: string, sources: Sources): Promise<FolderStorage> {
  const expectedId = idAt(folder);
  if (expectedId !== null) return openFolder(folder, { expectedId, sources });
  throw misuse(`${folder} holds no library or backup.`, 'Check the path, and that its disk is mounted.');
}

/** Opens the backup of a library in this folder. Undefined if it has none, and is not to `create` one. */
export async function openBackup(
  folder: string,
  library: { location: string; first: NewWorkspace },
  { create, sources }: { create: boolean; sources: Sources },
): Promise<FolderStorage | undefined> {
  const { location, first } = library;
  await requireApart(location, folder);
  const found = idAt(folder);
  if (found === null && !create) return undefined;
  if (found === null) await requireOutsideArchives(location, folder);
  if (found !== null && found !== first.id) {
    throw misuse(`${folder} holds another library.`, 'Choose an empty folder.');
  }
  const options = { expectedId: found, sources, first };
  const target = await openFolder(folder, options).catch((error: unknown) => {
    if (found === null || !(error instanceof NeedsRebuilding)) throw error;
    return openMendingFolder(folder, options);
  });
  target.albums?.treatAsSecondCopy();
  return target;
}

/** Makes `Albums/` whole. Also with nothing new, since a run may have been killed, or a file deleted there. */
export async function completeAlbums(
  { albums }: Storage,
  { checked, copied }: Pick<CopyReport, 'checked' | 'copied'>,
): Promise<void> {
  await albums?.catchUp();
  if (checked > copied) await albums?.repair();
}

/** Brings the backup in this folder up to date, copying only what it lacks or has lost. */
export async function backUp(source: Storage, path: string, options: BackupOptions): Promise<CopyReport> {
  const folder = resolve(path);
  const first = await oldestWorkspace(source.database);
  if (!first) throw misuse('There is no workspace to back up.', 'Check the database URL.');
  const create = options.anew || !(await wasBackedUpTo(source, folder));
  const target = await openBackup(
    folder,
    { location: source.location, first },
    { create, sources: source.sources },
  );
  if (!target) {
    const advice = 'Connect or mount its disk. To begin a new backup there, add --new.';
    throw new AlbumenError('copy-unavailable', `The backup in ${folder} is missing.`, advice);
  }
  try {
    await rememberBackup(source, folder);
    const report = await copyStorage(source, target, { ...options, leader: 'source' });
    await completeAlbums(target, report);
    return report;
  } finally {
    await target.close();
  }
}

/**
 * Adds to the storage what the backup has and it lacks, and mends what it has lost. Every block is hashed.
 * `open` is told what a library folder should begin as, if it has to create one. Closes both.
 */
export async function restore(
  source: Storage,
  open: (first?: NewWorkspace) => Promise<Storage>,
  options: Pick<CopyOptions, 'onProgress'> = {},
): Promise<CopyReport> {
  let target: Storage | undefined;
  try {
    target = await open(await oldestWorkspace(source.database));
    if (isAbsolute(source.location)) await requireApart(target.location, source.location);
    return await copyStorage(source, target, { ...options, leader: 'target', thorough: true });
  } finally {
    await target?.close();
    await source.close();
  }
}
