// Writes one version to one path. The file appears whole and verified, or not at all.

import { closeSync, fsync, lstatSync, open, writeFile } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import type { Copied } from '../../common/file-tasks.ts';
import { copyChecked } from '../../common/file-threads.ts';
import { holds, moveToFreeName, setMtime } from '../../common/files.ts';
import { codeOf } from '../../common/system-errors.ts';
import { agreesWith, type Version } from '../../shared/photo.ts';
import { damage } from '../../store/core/read.ts';
import { diskName } from '../../store/disk/names.ts';
import { digesting, identityOf } from '../sync/digest.ts';
import type { LibraryContent } from '../sync/library.ts';

/** Up to this size, a file of this computer is copied whole on another thread. */
const SMALL = 8 * 1024 * 1024;

/** Plain descriptors cost much less than `FileHandle`s. */
const descriptors = { open: promisify(open), write: promisify(writeFile), flush: promisify(fsync) };

/** False if another file has the path. */
export async function exportFile(library: LibraryContent, version: Version, path: string): Promise<boolean> {
  // The name is the same on every run, so a second run clears what a killed one left.
  const temporary = join(dirname(path), diskName(`.albumen-${version.id}.tmp`));
  const copied = await copyOnThread(library, version, temporary, path);
  if (copied === 'moved') return true;
  let isMoved = false;
  try {
    if (copied !== 'written') {
      if (lstatSync(path, { throwIfNoEntry: false }))
        return await holds(path, { ...version, sha256: await identityOf(library, version) });
      await writeVersion(library, version, temporary);
    }
    isMoved = await moveToFreeName(temporary, path);
    return isMoved;
  } finally {
    if (!isMoved && copied !== 'taken') await rm(temporary, { force: true });
  }
}

/** Null for any failure, whose cause `writeVersion` then finds. */
async function copyOnThread(
  library: LibraryContent,
  { id, size, sha256, mtime }: Version,
  temporary: string,
  to: string,
): Promise<Copied | null> {
  if (library.capabilities.lendsDownloads || size > SMALL) return null;
  return library
    .borrow(id, async (path) =>
      typeof path === 'string' ? copyChecked({ from: { path, size }, sha256, mtime, temporary, to }) : null,
    )
    .catch(() => null);
}

async function writeVersion(library: LibraryContent, version: Version, path: string): Promise<void> {
  const create = (): Promise<number> => descriptors.open(path, 'wx');
  const file = await create().catch(async (error: unknown) => {
    if (codeOf(error) !== 'EEXIST') throw error;
    return rm(path, { force: true }).then(create);
  });
  try {
    const { bytes, sha256 } = digesting(library.read(version.id));
    for await (const chunk of bytes) await descriptors.write(file, chunk);
    if (!agreesWith(version, sha256())) throw damage('does not match its checksum');
    await descriptors.flush(file);
  } finally {
    closeSync(file);
  }
  setMtime(path, version.mtime);
}
