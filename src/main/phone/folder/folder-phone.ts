import { lstat, readdir, rm, statfs } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import pLimit from 'p-limit';
import { flushFolder } from '../../../common/files.ts';
import { causeOf, hasCode } from '../../../shared/errors.ts';
import type { Expected, PhoneFile, PhoneInfo } from '../../../shared/phone.ts';
import type {
  Algorithm,
  Listing,
  ListingScope,
  Placement,
  WholeListing,
  WritablePhone,
} from '../../sync/phone.ts';
import { fileUnavailable, phoneFull, stale } from '../failures.ts';
import { checkPair, checkPlacement, checkTemporary, isSameFile } from '../paths.ts';
import { spell } from '../spell.ts';
import { chunksOf, errnoOf, hashFile, isAbsence, isUntouched, openToRead, phoneFileOf } from './files.ts';
import { folderInfo } from './identity.ts';
import { Root } from './root.ts';
import { listAll, listFolder } from './scan.ts';
import { placeFile, removeFile } from './swap.ts';

export type Identify = (root: Root) => Promise<PhoneInfo>;

/** Errors that may mean the whole disk has failed, though it is still mounted. */
const DISK_ERRORS = new Set(['EIO', 'ENODEV', 'ENXIO', 'ENOTCONN', 'ESTALE']);

/** Uses a folder on this computer as a phone: an SD card in a reader, an old backup. */
export async function openFolderPhone(dir: string, identify?: Identify): Promise<WritablePhone> {
  const root = await Root.open(dir);
  return new FolderPhone(root, identify ? await identify(root) : folderInfo(root.dir));
}

class FolderPhone implements WritablePhone {
  readonly info: PhoneInfo;
  readonly #root: Root;
  readonly #limit = pLimit(4);

  constructor(root: Root, info: PhoneInfo) {
    this.#root = root;
    this.info = info;
  }

  listAll(scope: ListingScope = {}): Promise<WholeListing> {
    return listAll(this.#root, scope);
  }

  list(folder: string): Promise<Listing> {
    return listFolder(this.#root, folder);
  }

  async spell(folder: string): Promise<string> {
    await this.#root.check();
    return spell(folder, (parent) => readdir(this.#root.locate(parent)).catch(() => []));
  }

  async *read(file: PhoneFile): AsyncIterable<Uint8Array> {
    try {
      const located = await this.#reach(file.path);
      await using handle = await openToRead(located);
      const opened = await handle.stat();
      if (!opened.isFile() || !isSameFile(file, phoneFileOf(file.path, opened))) throw stale(file.path);
      let received = 0;
      for await (const chunk of chunksOf(handle, file.size)) {
        received += chunk.length;
        yield chunk;
      }
      const after = await lstat(located);
      if (received !== file.size || !isUntouched(opened, after)) throw stale(file.path);
    } catch (error) {
      throw await this.#translate(isAbsence(error) ? stale(file.path) : error, file.path);
    }
  }

  peek(paths: string[], length: number): Promise<Map<string, Uint8Array>> {
    return this.#gather(paths, async (file) => {
      await using handle = await openToRead(file);
      const stats = await handle.stat();
      if (!stats.isFile()) return undefined;
      return Buffer.concat(await Array.fromAsync(chunksOf(handle, Math.min(length, stats.size))));
    });
  }

  hash(paths: string[], algorithm?: Algorithm): Promise<Map<string, string>> {
    return this.#gather(paths, async (file) => (await hashFile(file, algorithm))?.digest);
  }

  async freeSpace(folder: string): Promise<number> {
    const dir = this.#root.locate(folder);
    await this.#root.check();
    try {
      const { bavail, bsize } = await statfs(dir);
      return bavail * bsize;
    } catch (error) {
      if (isAbsence(error)) return this.freeSpace(posix.dirname(folder));
      throw await this.#translate(error, folder);
    }
  }

  async favourites(): Promise<Set<string>> {
    await this.#root.check();
    return new Set();
  }

  /** The top folder also answers for those above it on this computer. */
  async foldersWith(name: string, folders: string[]): Promise<Set<string>> {
    const holds = (dir: string): Promise<boolean> => lstat(join(dir, name)).then(Boolean, () => false);
    const isUnder = async (dir: string): Promise<boolean> =>
      (await holds(dir)) || (dirname(dir) !== dir && isUnder(dirname(dir)));
    const found = await this.#limit.map(folders, (folder) =>
      folder === '.' ? isUnder(this.#root.dir) : holds(this.#root.locate(folder)),
    );
    await this.#root.check();
    return new Set(folders.filter((_, index) => found[index]));
  }

  async place(placement: Placement): Promise<void> {
    checkPlacement(placement);
    // The source's own errors pass through as they are, even those that look like this disk's.
    let thrown: unknown;
    async function* content(): AsyncIterable<Uint8Array> {
      try {
        yield* placement.content;
      } catch (error) {
        thrown = error;
        throw error;
      }
    }
    await this.#change(placement.path, () =>
      placeFile(this.#root, { ...placement, content: content() }),
    ).catch((error: unknown) => Promise.reject(thrown ?? error));
  }

  async remove(file: Expected, kept: Expected): Promise<boolean> {
    checkPair(file, kept);
    return this.#change(file.path, () => removeFile(this.#root, file, kept));
  }

  async flush(folder: string): Promise<void> {
    const dir = this.#root.locate(folder);
    await this.#root.check();
    try {
      await flushFolder(dir);
    } catch (error) {
      if (!isAbsence(error)) throw await this.#translate(error, folder);
    }
  }

  async discard(temporaryPath: string): Promise<void> {
    checkTemporary(temporaryPath);
    await this.#change(temporaryPath, (file) => rm(file, { force: true }));
  }

  /** A folder has no gallery. */
  announce(): Promise<void> {
    return this.#root.check();
  }

  /** Nothing stays open between calls. */
  async close(): Promise<void> {}

  async #reach(path: string): Promise<string> {
    const file = this.#root.locate(path);
    if (path === '.' || (await this.#root.isLinked(dirname(file)))) {
      throw fileUnavailable(path, 'it is not a file inside the folder');
    }
    return file;
  }

  #change<T>(path: string, change: (file: string) => Promise<T>): Promise<T> {
    return this.#limit(async () => {
      try {
        await this.#root.check();
        return await change(await this.#reach(path));
      } catch (error) {
        throw await this.#translate(error, path);
      }
    });
  }

  async #gather<T>(paths: string[], get: (file: string) => Promise<T | undefined>): Promise<Map<string, T>> {
    const found = new Map<string, T>();
    await this.#limit.map(paths, async (path) => {
      try {
        const value = await get(await this.#reach(path));
        if (value !== undefined) found.set(path, value);
      } catch (error) {
        if (!errnoOf(error) && !hasCode(error, 'file-unavailable')) throw error;
      }
    });
    await (found.size < paths.length ? this.#root.checkVolume() : this.#root.check());
    return found;
  }

  /** Explains a file's error. Rejects if the whole folder has gone, since that is then the cause. */
  async #translate(error: unknown, path: string): Promise<unknown> {
    const errno = errnoOf(error);
    await (DISK_ERRORS.has(errno ?? '') ? this.#root.checkVolume() : this.#root.check());
    if (errno === 'ENOSPC' || errno === 'EDQUOT') return phoneFull(path);
    return errno ? fileUnavailable(path, causeOf(error)) : error;
  }
}
