import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { LRUCache } from 'lru-cache';
import type { Content } from '../../../media/media.ts';
import type { Source } from './sources.ts';

const IDLE_MS = 120_000;

interface OpenFile {
  content: Promise<Content>;
  /** It stays open for these. */
  uses: Promise<unknown>[];
  close(): void;
}

/** Keeps the files being viewed open, since opening one on a server or a phone fetches all of it. */
export class OpenFiles {
  readonly #files = new LRUCache<string, OpenFile>({
    max: 2,
    ttl: IDLE_MS,
    ttlAutopurge: true,
    updateAgeOnGet: true,
    dispose: (file) => void Promise.allSettled(file.uses).then(file.close),
  });

  /** From `start` up to and including `end`. */
  async read(source: Source, start: number, end: number): Promise<Uint8Array> {
    try {
      const content = await (this.#files.get(source.key) ?? this.#open(source)).content;
      if (typeof content === 'string') return await buffer(createReadStream(content, { start, end }));
      // Copied, because posting a view to another thread would send the whole file.
      return new Uint8Array(content.subarray(start, end + 1));
    } catch (error) {
      this.#files.delete(source.key);
      throw error;
    }
  }

  /** The file stays open until `use` has ended, however long that takes. */
  hold<Result>(source: Source, use: (content: Content) => Promise<Result>): Promise<Result> {
    const file = this.#files.get(source.key) ?? this.#open(source);
    const used = file.content.then(use, (error: unknown) => {
      this.#files.delete(source.key);
      throw error;
    });
    file.uses.push(used);
    return used;
  }

  close(): void {
    this.#files.clear();
  }

  #open(source: Source): OpenFile {
    const opened = Promise.withResolvers<Content>();
    const closed = Promise.withResolvers<void>();
    source
      .borrow((content) => {
        opened.resolve(content);
        return closed.promise;
      })
      .catch(opened.reject);
    const file = { content: opened.promise, uses: [], close: closed.resolve };
    this.#files.set(source.key, file);
    return file;
  }
}
