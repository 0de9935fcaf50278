import type { Copy } from '../../../shared/photo.ts';

/** Tracks what one run has uploaded, so that identical files in it become one photo. */
export class Deduplicator {
  readonly copies = new Map<string, Copy>();
  readonly #turns = new Map<string, Promise<unknown>>();

  /** Waits for any other work on the same content. */
  async exclusively<T>(sha256: string, work: () => Promise<T>): Promise<T> {
    const turn = this.#turns.get(sha256)?.then(work, work) ?? work();
    this.#turns.set(sha256, turn);
    try {
      return await turn;
    } finally {
      if (this.#turns.get(sha256) === turn) this.#turns.delete(sha256);
    }
  }
}
