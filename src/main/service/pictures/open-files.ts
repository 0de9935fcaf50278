import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { LRUCache } from 'lru-cache';
import type { Content } from '../../../media/media.ts';
import type { Source } from './sources.ts';

const IDLE_MS = 120_000;

interface Loan {
  content: Promise<Content>;
  giveBack(): void;
}

/** Keeps what is being watched borrowed, since borrowing from a server or a phone fetches the whole file. */
export class Loans {
  readonly #held = new LRUCache<string, Loan>({
    max: 2,
    ttl: IDLE_MS,
    ttlAutopurge: true,
    updateAgeOnGet: true,
    dispose: (loan) => loan.giveBack(),
  });

  /** From `start` up to and including `end`. */
  async read(source: Source, start: number, end: number): Promise<Uint8Array> {
    try {
      const content = await (this.#held.get(source.key) ?? this.#take(source)).content;
      if (typeof content === 'string') return await buffer(createReadStream(content, { start, end }));
      // A view would carry the whole file along to the window.
      return new Uint8Array(content.subarray(start, end + 1));
    } catch (error) {
      this.#held.delete(source.key);
      throw error;
    }
  }

  giveBack(): void {
    this.#held.clear();
  }

  #take(source: Source): Loan {
    const lent = Promise.withResolvers<Content>();
    const returned = Promise.withResolvers<void>();
    source
      .borrow((content) => {
        lent.resolve(content);
        return returned.promise;
      })
      .catch(lent.reject);
    const loan = { content: lent.promise, giveBack: returned.resolve };
    this.#held.set(source.key, loan);
    return loan;
  }
}
