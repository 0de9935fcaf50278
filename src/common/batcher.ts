/**
 * Groups files that finish staging one by one into batches. Every later step then serves many at once:
 * one message to the metadata reader, one transaction in each database, one flush of the log.
 */
export class Batcher {
  readonly #maxBytes: number;
  #pending = 0;
  #batch = { count: 0, bytes: 0, release: Promise.withResolvers<void>() };

  /** More bytes than `maxBytes` are worth a flush and a transaction by themselves. */
  constructor(maxBytes = 8_000_000) {
    this.#maxBytes = maxBytes;
  }

  /** Resolves as `staging` does, once its batch is released. A failure does not wait. */
  async join<T>(size: number, staging: Promise<T>): Promise<T> {
    this.#pending++;
    let released: Promise<void>;
    try {
      await staging;
      this.#batch.count++;
      this.#batch.bytes += size;
      released = this.#batch.release.promise;
    } finally {
      this.#pending--;
      this.#releaseIfReady();
    }
    await released;
    return staging;
  }

  /** Releases when half of the files are staged, so that the rest keep the connection busy. */
  #releaseIfReady(): void {
    const { count, bytes, release } = this.#batch;
    if (count < this.#pending && bytes < this.#maxBytes) return;
    this.#batch = { count: 0, bytes: 0, release: Promise.withResolvers() };
    release.resolve();
  }
}
