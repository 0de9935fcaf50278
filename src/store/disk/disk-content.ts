import * as fs from 'node:fs';
import { mkdir, readdir, unlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { promisify } from 'node:util';
import { coalesce } from '../../common/coalesce.ts';
import { sha256OfFiles } from '../../common/file-threads.ts';
import { flushAndClose, flushFolder, statIfPresent } from '../../common/files.ts';
import { releaseReserveIfFull } from '../../common/reserve.ts';
import { codeOf, ignoring } from '../../common/system-errors.ts';
import type { Content } from '../../media/media.ts';
import { begunAt } from '../core/objects.ts';
import { damage } from '../core/read.ts';
import type { Range } from '../core/records.ts';
import type { BlockReader, MeasuredContent, Written } from '../core/stores.ts';
import { alignedBuffer, CREATE_DIRECT, writeDirect } from './direct-write.ts';
import type { Volume } from './volume.ts';

/** Objects begun within this many milliseconds share a folder, and so share its flushes. */
const FOLDER_SPAN = 100_000;
const SLICE_MS = 2;
/** Chunks are gathered into writes of about this size. */
const WRITE_SIZE = 1024 * 1024;

const descriptors = {
  open: promisify(fs.open),
  read: promisify(fs.read),
  writev: promisify(fs.writev),
  truncate: promisify(fs.ftruncate),
  close: promisify(fs.close),
};

/**
 * `dated` spreads objects over folders that are made when needed, which suits any disk. `flat` keeps them
 * in one that is already durable, which spares a server of many workspaces three flushes a commit.
 */
type Layout = 'dated' | 'flat';

/** Each object is one read-only file, written in place: it counts for nothing until it is published. */
export class DiskContent implements MeasuredContent {
  readonly #volume: Volume;
  readonly #root: string;
  readonly #layout: Layout;
  readonly #unflushed = new Set<string>();
  readonly #flushFolders = coalesce(() => this.#flushUnflushed());
  /** The latest folder whose own entry is known to be durable. */
  #rooted: string | undefined;
  /** Those not in use. A new buffer for each block would cost more than copying it does. */
  readonly #buffers: Uint8Array[] = [];
  /** Undefined once the disk is known not to take direct writes. */
  #createDirect = CREATE_DIRECT;

  /** `root` is made when first needed. Its parent must exist. */
  constructor(volume: Volume, root: string, layout: Layout) {
    this.#volume = volume;
    this.#root = root;
    this.#layout = layout;
    if (layout === 'flat') this.#rooted = root;
  }

  pathOf(object: string): string {
    if (this.#layout === 'flat') return join(this.#root, object);
    return join(this.#root, String(Math.floor(begunAt(object) / FOLDER_SPAN)), object);
  }

  async put(object: string, bytes: AsyncIterable<Uint8Array>, size: number): Promise<Written> {
    const path = this.pathOf(object);
    const file = await this.#explained(this.#create(path, size));
    try {
      let gathered: Uint8Array[] = [];
      let length = 0;
      for await (const chunk of bytes) {
        gathered.push(chunk);
        length += chunk.length;
        if (length < WRITE_SIZE) continue;
        await this.#explained(writeAll(file, gathered, length));
        gathered = [];
        length = 0;
      }
      if (length > 0) await this.#explained(writeAll(file, gathered, length));
    } catch (error) {
      await Promise.allSettled([descriptors.close(file), unlink(path)]);
      throw error;
    }
    return this.#written(file, path);
  }

  async putBlocks(object: string, read: BlockReader, size: number, uncached: boolean): Promise<Written> {
    const scratch = this.#buffers.pop() ?? alignedBuffer();
    const flags = uncached && size >= WRITE_SIZE ? this.#createDirect : undefined;
    try {
      const written =
        flags !== undefined && (await this.#putDirect(this.pathOf(object), flags, read, scratch, size));
      // A whole block is larger than `WRITE_SIZE`, so `put` has written it before it asks for the next.
      return written || (await this.put(object, read(scratch), size));
    } finally {
      this.#buffers.push(scratch);
    }
  }

  async read({ object, objectSize, offset, size }: Range, scratch?: Uint8Array): Promise<Uint8Array> {
    try {
      const file = await descriptors.open(this.pathOf(object), 'r');
      try {
        const found = fs.fstatSync(file).size;
        if (found !== objectSize) throw damage(`has ${found} bytes instead of ${objectSize}`);
        return await readAll(file, offset, scratch?.subarray(0, size) ?? Buffer.alloc(size));
      } finally {
        fs.closeSync(file);
      }
    } catch (error) {
      throw this.#readFailure(error);
    }
  }

  hashAll(objects: readonly Pick<Range, 'object' | 'objectSize'>[]): Promise<(string | null)[]> {
    return sha256OfFiles(
      objects.map(({ object, objectSize }) => ({ path: this.pathOf(object), size: objectSize })),
    );
  }

  async lend<T>(object: string, use: (content: Content) => Promise<T>): Promise<T> {
    const path = this.pathOf(object);
    try {
      fs.statSync(path);
    } catch (error) {
      throw this.#readFailure(error);
    }
    return use(path);
  }

  async remove(object: string): Promise<void> {
    this.#volume.assertPresent();
    await this.#explained(unlink(this.pathOf(object)).catch(ignoring('ENOENT')));
  }

  async *list(): AsyncIterable<string[]> {
    const entries = async (folder: string): Promise<string[]> =>
      (await this.#explained(readdir(folder).catch(ignoring('ENOENT', 'ENOTDIR')))) ?? [];
    const top = await entries(this.#root);
    if (this.#layout === 'flat') yield top;
    else for (const folder of top) yield await entries(join(this.#root, folder));
  }

  releaseReserve(): void {
    releaseReserveIfFull(this.#volume.reserve);
  }

  async sizeOf(object: string): Promise<number> {
    return (await this.#explained(statIfPresent(this.pathOf(object))))?.size ?? 0;
  }

  /** Synchronous calls take a quarter of the time, so they are made in slices that let other work in. */
  async sizesOf(objects: readonly string[]): Promise<Map<string, number>> {
    const sizes = new Map<string, number>();
    let sliceEnds = performance.now() + SLICE_MS;
    for (const object of objects) {
      try {
        const stats = fs.lstatSync(this.pathOf(object), { throwIfNoEntry: false });
        if (stats?.isFile()) sizes.set(object, stats.size);
      } catch (error) {
        if (codeOf(error) !== 'ENOTDIR' && codeOf(error) !== 'EIO') throw this.#volume.explain(error);
      }
      if (performance.now() < sliceEnds) continue;
      await setImmediate();
      sliceEnds = performance.now() + SLICE_MS;
    }
    // Only a library that is itself there can be said to have lost a file.
    this.#volume.assertPresent();
    return sizes;
  }

  /** Undefined, with nothing kept, if the disk does not take direct writes. */
  async #putDirect(
    path: string,
    flags: number,
    read: BlockReader,
    scratch: Uint8Array,
    size: number,
  ): Promise<Written | undefined> {
    let file: number | undefined;
    try {
      file = await this.#create(path, size, flags);
      let position = 0;
      for await (const block of read(scratch)) {
        await writeDirect(file, block, scratch, position);
        position += block.length;
      }
      await descriptors.truncate(file, position);
    } catch (error) {
      const isRefused = codeOf(error) === 'EINVAL';
      if (file !== undefined) await descriptors.close(file).catch(() => {});
      // A disk that refuses to open a file for direct writes has by then created it.
      if (file !== undefined || isRefused) await unlink(path).catch(() => {});
      if (!isRefused)
        throw error instanceof Error && 'syscall' in error ? this.#volume.explain(error) : error;
      this.#createDirect = undefined;
      return undefined;
    }
    await this.#explained(descriptors.close(file));
    // It is flushed only when asked, so that the caller can flush many together.
    const flush = async (): Promise<void> => this.#flush(fs.openSync(path, 'r'), dirname(path));
    return { content: path, durable: () => this.#explained(flush()) };
  }

  /** The flush runs while the caller looks at the content. A failure is reported to whoever commits. */
  #written(file: number, path: string): Written {
    const flushed = this.#explained(this.#flush(file, dirname(path)));
    flushed.catch(() => {});
    return { content: path, durable: () => flushed };
  }

  async #create(path: string, size: number, flags: string | number = 'wx'): Promise<number> {
    this.#volume.assertRoom(size);
    const create = (): Promise<number> => descriptors.open(path, flags, 0o444);
    const file = await create().catch(ignoring('ENOENT'));
    if (file !== undefined) return file;
    this.#rooted = undefined;
    // One level at a time, so that nothing is made in an empty mount point.
    for (const folder of [this.#root, dirname(path)]) await mkdir(folder).catch(ignoring('EEXIST'));
    return create();
  }

  async #flush(file: number, folder: string): Promise<void> {
    const parents = folder === this.#rooted ? [] : [this.#root, dirname(this.#root)];
    for (const each of [folder, ...parents]) this.#unflushed.add(each);
    await Promise.all([flushAndClose(file), this.#flushFolders()]);
    this.#rooted = folder;
  }

  async #flushUnflushed(): Promise<void> {
    const folders = [...this.#unflushed];
    this.#unflushed.clear();
    await Promise.all(folders.map(flushFolder));
  }

  /** Only a library that is itself there can be said to have lost a file. */
  #readFailure(error: unknown): unknown {
    this.#volume.assertPresent();
    const code = codeOf(error);
    if (code === 'ENOENT' || code === 'ENOTDIR' || code === 'EISDIR') return damage('is missing', error);
    return code === 'EIO' ? damage('cannot be read from the disk', error) : this.#volume.explain(error);
  }

  #explained<T>(step: Promise<T>): Promise<T> {
    return step.catch(this.#volume.rethrow);
  }
}

async function writeAll(file: number, chunks: Uint8Array[], length: number): Promise<void> {
  const { bytesWritten } = await descriptors.writev(file, chunks);
  // A disk that fills up takes part of a write, and reports the error only for the rest.
  if (bytesWritten < length)
    await writeAll(file, [Buffer.concat(chunks).subarray(bytesWritten)], length - bytesWritten);
}

async function readAll(file: number, offset: number, bytes: Uint8Array): Promise<Uint8Array> {
  const size = bytes.length;
  for (let filled = 0; filled < size; ) {
    const { bytesRead } = await descriptors.read(file, bytes, filled, size - filled, offset + filled);
    if (bytesRead === 0) throw damage('is cut short');
    filled += bytesRead;
  }
  return bytes;
}
