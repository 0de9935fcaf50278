import { createHash } from 'node:crypto';
import type { Digests } from '../../sync/library.ts';

/** Takes both hashes in one pass. */
export class Hasher {
  size = 0;
  readonly #sha1 = createHash('sha1');
  readonly #sha256 = createHash('sha256');

  async *through(bytes: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
    for await (const chunk of bytes) {
      this.size += chunk.length;
      this.#sha1.update(chunk);
      this.#sha256.update(chunk);
      yield chunk;
    }
  }

  /** Once the bytes have all passed. */
  digests(): Digests {
    return { sha1: this.#sha1.digest('hex'), sha256: this.#sha256.digest('hex') };
  }
}
