import { mkdir, readdir, readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import writeFileAtomic from 'write-file-atomic';

/** Pictures on disk, the least recently used dropped first. Nothing depends on it, so its failures are misses. */
export class PictureCache {
  readonly #dir: string;
  readonly #index: LRUCache<string, true>;
  #loaded: Promise<unknown> | undefined;

  constructor(dir: string, maxSize: number) {
    this.#dir = dir;
    this.#index = new LRUCache({
      maxSize,
      noDisposeOnSet: true,
      dispose: (_present, key) => void rm(join(dir, key), { force: true }).catch(() => {}),
    });
  }

  /** Needs no index, so a large cache answers while it is still being counted. */
  get(key: string): Promise<Uint8Array | undefined> {
    this.#index.get(key);
    return readFile(join(this.#dir, key)).catch(() => undefined);
  }

  async set(key: string, bytes: Uint8Array): Promise<void> {
    try {
      this.#loaded ??= this.#load();
      await this.#loaded;
      await writeFileAtomic(join(this.#dir, key), Buffer.from(bytes), { fsync: false });
      this.#index.set(key, true, { size: bytes.length });
    } catch {
      this.#loaded = undefined;
    }
  }

  async #load(): Promise<void> {
    await mkdir(this.#dir, { recursive: true });
    const files = [];
    for (const key of await readdir(this.#dir)) files.push({ key, stats: await stat(join(this.#dir, key)) });
    files.sort((a, b) => a.stats.mtimeMs - b.stats.mtimeMs);
    for (const { key, stats } of files) this.#index.set(key, true, { size: stats.size || 1 });
  }
}
