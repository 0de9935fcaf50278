// A backup is a library folder with the same ids and pins, so it can be opened or served as it is.

import { realpath } from 'node:fs/promises';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import type { Sources } from '../../common/sources.ts';
import { AlbumenError } from '../../shared/errors.ts';
import { type FolderStorage, openFolder } from '../disk/folder-storage.ts';
import { Volume } from '../disk/volume.ts';
import { type NewWorkspace, oldestWorkspace } from '../sql/workspaces.ts';
import type { Storage } from '../storage.ts';
import { type CopyOptions, type CopyReport, copyStorage } from './copy.ts';

export interface BackupOptions extends Omit<CopyOptions, 'leader'> {
  /** Whether a folder with no backup in it may get one. Otherwise its disk is taken to be unplugged. */
  create: boolean;
}

function idAt(folder: string): string | null {
  const volume = new Volume(folder);
  try {
    return volume.readId();
  } catch (error) {
    throw volume.explain(error);
  }
}

async function requireApart({ location }: Storage, folder: string): Promise<void> {
  if (!isAbsolute(location)) return;
  const real = (path: string): Promise<string> => realpath(path).catch(() => path);
  const path = relative(await real(location), await real(folder));
  if (path.split(sep)[0] === '..' || isAbsolute(path)) return;
  throw new AlbumenError(
    'misuse',
    `${folder} is within the library itself.`,
    'Choose a folder on another disk.',
  );
}

/** Opens a library folder that must already be one. */
export function openExistingFolder(folder: string, sources: Sources): Promise<FolderStorage> {
  const expectedId = idAt(folder);
  if (expectedId !== null) return openFolder(folder, { expectedId, sources });
  throw new AlbumenError(
    'misuse',
    `${folder} holds no library or backup.`,
    'Check the path, and that its disk is mounted.',
  );
}

/** Brings the backup in this folder up to date, copying only what it lacks or has lost. */
export async function backUp(source: Storage, path: string, options: BackupOptions): Promise<CopyReport> {
  const folder = resolve(path);
  await requireApart(source, folder);
  const first = await oldestWorkspace(source.database);
  if (!first)
    throw new AlbumenError('misuse', 'There is no workspace to back up.', 'Check the database URL.');
  const found = idAt(folder);
  if (found === null && !options.create) {
    const advice = 'Connect its disk, or choose the folder again to start a new copy.';
    throw new AlbumenError('library-unavailable', `The copy in ${folder} is missing.`, advice);
  }
  if (found !== null && found !== first.id) {
    throw new AlbumenError('misuse', `${folder} holds another library.`, 'Choose an empty folder.');
  }
  const target = await openFolder(folder, { expectedId: found, sources: source.sources, first });
  target.albums?.treatAsSecondCopy();
  try {
    const report = await copyStorage(source, target, { ...options, leader: 'source' });
    // Even with nothing new, since a run that was killed may have left Albums/ behind.
    await target.albums?.catchUp();
    return report;
  } finally {
    await target.close();
  }
}

/**
 * Adds to the storage what the backup has and it lacks, and mends what it has lost. Every block is hashed.
 * `open` is told what a library folder should begin as, if it has to create one.
 */
export async function restore(
  path: string,
  sources: Sources,
  open: (first?: NewWorkspace) => Promise<Storage>,
  options: Pick<CopyOptions, 'onProgress'> = {},
): Promise<CopyReport> {
  const source = await openExistingFolder(resolve(path), sources);
  let target: Storage | undefined;
  try {
    target = await open(await oldestWorkspace(source.database));
    await requireApart(target, source.location);
    return await copyStorage(source, target, { ...options, leader: 'target', thorough: true });
  } finally {
    await target?.close();
    await source.close();
  }
}
