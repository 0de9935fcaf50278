import { randomUUID } from 'node:crypto';
import { constants, openSync } from 'node:fs';
import { chmod, copyFile, mkdir, readdir, rename, rm, stat, statfs, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { flushAndClose, flushFolder, holds, setMtime, statIfPresent, tryLink } from '../../common/files.ts';
import { sharedUnlessRejected } from '../../common/promise-cache.ts';
import { codeOf, ignoring } from '../../common/system-errors.ts';
import type { Version } from '../../shared/photo.ts';
import { damage } from '../core/read.ts';
import type { DiskContent } from '../disk/disk-content.ts';
import { libraryFull } from '../disk/failures.ts';
import type { Volume } from '../disk/volume.ts';

/** The best way that the disk has to show a stored file under `Albums/`. */
export type Method = 'clone' | 'link' | 'copy';

/** Copies leave this much free for new backups, or a twentieth of a small disk. */
const HEADROOM_BYTES = 1024 ** 3;
const ABANDONED_MS = 3_600_000;

/** Copies a stored file, by cloning where the disk can, into a read-only file that is on the disk. */
export async function copyDurably(from: string, to: string, mtime: number): Promise<void> {
  await copyFile(from, to, constants.COPYFILE_FICLONE);
  setMtime(to, mtime);
  // Windows flushes only a file that is open for writing. Some disks have no modes.
  await chmod(to, 0o644).catch(() => {});
  const descriptor = openSync(to, 'r+');
  await chmod(to, 0o444).catch(() => {});
  await flushAndClose(descriptor);
}

/** Parts stored files from their hard links. */
export class StoredFiles {
  readonly #volume: Volume;
  readonly #content: DiskContent;
  readonly #scratch: string;
  readonly #method = sharedUnlessRejected(() => this.#probe());

  constructor(volume: Volume, content: DiskContent) {
    this.#volume = volume;
    this.#content = content;
    this.#scratch = volume.path('copying');
  }

  /** Where the disk is too full to try, the answer is the one that calls for care, and it is asked again. */
  method(): Promise<Method> {
    return this.#method().catch(() => 'link');
  }

  /** Bytes that copies may take. */
  async room(): Promise<number> {
    const { blocks, bavail, bsize } = await statfs(this.#volume.folder);
    // Some network disks report no size at all.
    if (blocks === 0) return Number.MAX_SAFE_INTEGER;
    return Math.max(0, Math.floor(bavail * bsize - Math.min(HEADROOM_BYTES, (blocks * bsize) / 20)));
  }

  async assertRoom(size: number): Promise<void> {
    if ((await this.method()) !== 'clone' && size > (await this.room()))
      throw libraryFull(this.#volume.folder);
  }

  async isLinked(object: string): Promise<boolean> {
    return ((await statIfPresent(this.#content.pathOf(object)))?.nlink ?? 0) > 1;
  }

  /**
   * Makes a checked copy, and gives `commit` the step that puts it in the stored file's place. It is the store
   * that takes the new file, because a link may have been renamed, moved out of `Albums/` or left open.
   */
  async unshare(
    object: string,
    version: Pick<Version, 'size' | 'sha256' | 'mtime'>,
    commit: (replace: () => Promise<void>) => Promise<void>,
  ): Promise<void> {
    const stored = this.#content.pathOf(object);
    await this.assertRoom(version.size);
    const copy = await this.#temporaryPath();
    try {
      await copyDurably(stored, copy, version.mtime);
      if (!(await holds(copy, version))) throw damage('has been altered');
      await commit(async () => {
        // Purged meanwhile, or done by another process.
        if (!(await this.isLinked(object))) return;
        // Windows does not rename over a read-only file.
        if (process.platform === 'win32') await chmod(stored, 0o644);
        await rename(copy, stored);
      });
      await flushFolder(dirname(stored));
    } finally {
      await rm(copy, { force: true });
    }
  }

  /** Removes the copies that a killed process did not finish. */
  async removeAbandoned(): Promise<void> {
    for (const name of (await readdir(this.#scratch).catch(ignoring('ENOENT'))) ?? []) {
      const path = join(this.#scratch, name);
      const stats = await statIfPresent(path);
      if (stats && Math.abs(Date.now() - stats.ctimeMs) > ABANDONED_MS) await rm(path, { force: true });
    }
  }

  async #temporaryPath(): Promise<string> {
    this.#volume.assertPresent();
    await mkdir(this.#scratch).catch(ignoring('EEXIST'));
    return join(this.#scratch, randomUUID());
  }

  async #probe(): Promise<Method> {
    const [from, to] = [await this.#temporaryPath(), await this.#temporaryPath()];
    const albums = await stat(join(this.#volume.folder, 'Albums')).catch(ignoring('ENOENT'));
    if (albums && albums.dev !== (await stat(this.#scratch)).dev) return 'copy';
    try {
      await writeFile(from, new Uint8Array(4096));
      try {
        await copyFile(from, to, constants.COPYFILE_FICLONE_FORCE);
        return 'clone';
      } catch (error) {
        if (codeOf(error) === 'ENOSPC') throw error;
      }
      return tryLink(from, to) === 'unsupported' ? 'copy' : 'link';
    } finally {
      await Promise.all([from, to].map((path) => rm(path, { force: true })));
    }
  }
}
