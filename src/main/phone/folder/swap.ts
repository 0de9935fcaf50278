import { lstatSync, openSync, readdirSync, renameSync, type Stats, unlinkSync } from 'node:fs';
import { open, rm, writeFile } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { flushAndClose, flushFolder } from '../../../common/files.ts';
import { makeFolder } from '../../../common/make-folder.ts';
import type { Expected } from '../../../shared/phone.ts';
import { foldName } from '../../sync/paths.ts';
import type { Placement } from '../../sync/phone.ts';
import { garbled, nameTaken, stale } from '../failures.ts';
import { errnoOf, hashFile, isAbsence, isUntouched } from './files.ts';
import type { Root } from './root.ts';

// The last stat of a file and the step that destroys it are synchronous, so that nothing in this process
// comes between them. Another program still can: no file system renames on a condition.

interface Verified {
  file: string;
  stats: Stats;
}

async function verify(root: Root, expected: Expected): Promise<Verified | undefined> {
  const file = root.locate(expected.path);
  const found = await hashFile(file).catch((error: unknown) => {
    if (!isAbsence(error) && errnoOf(error) !== 'ELOOP') throw error;
  });
  return found?.digest === expected.sha256 ? { file, stats: found.stats } : undefined;
}

function statNow(file: string): Stats | undefined {
  return lstatSync(file, { throwIfNoEntry: false });
}

function removeIfUntouched({ file, stats }: Verified): boolean {
  if (!isUntouched(stats, statNow(file))) return false;
  unlinkSync(file);
  return true;
}

export async function removeFile(root: Root, file: Expected, kept: Expected): Promise<boolean> {
  const going = await verify(root, file);
  const staying = going && (await verify(root, kept));
  if (!going || !staying) return false;
  const folder = dirname(going.file);
  // Windows flushes only a file that is open for writing.
  await flushAndClose(openSync(staying.file, process.platform === 'win32' ? 'r+' : 'r'));
  await flushFolder(folder);
  if (!isUntouched(staying.stats, statNow(staying.file)) || !removeIfUntouched(going)) return false;
  await flushFolder(folder);
  return true;
}

export async function placeFile(root: Root, placement: Placement): Promise<void> {
  const temporary = root.locate(placement.temporaryPath);
  makeFolder(dirname(temporary));
  try {
    await rm(temporary, { force: true });
    await stage(temporary, placement);
    await swap(root, temporary, placement);
  } finally {
    await rm(temporary, { force: true });
  }
}

async function stage(temporary: string, { path, content, size, sha256, mtime }: Placement): Promise<void> {
  await using handle = await open(temporary, 'wx');
  await writeFile(handle, content);
  await handle.utimes(new Date(), new Date(mtime * 1000));
  await handle.sync();
  const written = await hashFile(temporary);
  if (written?.digest !== sha256 || written.stats.size !== size) throw garbled(path);
}

async function swap(root: Root, temporary: string, { path, replaces }: Placement): Promise<void> {
  const target = root.locate(path);
  const old = replaces && (await verify(root, replaces));
  if (replaces && !old) throw stale(replaces.path);
  if (old?.file !== target && hasNamesake(target, old?.file)) throw nameTaken(path);

  // On a disk that ignores case, a name that differs only in case is the old file itself.
  const overwrites = statNow(target) !== undefined;
  if (overwrites && (!replaces || foldName(replaces.path) !== foldName(path))) throw nameTaken(path);
  if (replaces && old && !isUntouched(old.stats, statNow(old.file))) throw stale(replaces.path);
  renameSync(temporary, target);
  const placed = { file: target, stats: lstatSync(target) };
  await flushFolder(dirname(target));

  if (!replaces || !old || overwrites) return;
  let removed = false;
  try {
    removed = removeIfUntouched(old);
  } finally {
    if (!removed && removeIfUntouched(placed)) await flushFolder(dirname(target));
  }
  if (!removed) throw stale(replaces.path);
}

function hasNamesake(file: string, except: string | undefined): boolean {
  const folded = foldName(basename(file));
  const allowed = except && basename(except);
  return readdirSync(dirname(file)).some((name) => name !== allowed && foldName(name) === folded);
}
