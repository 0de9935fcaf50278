import { LRUCache } from 'lru-cache';
import type { Trial } from '../plan/estimate.ts';

/** Trials are kept in memory only: they can be made again, and nothing is swapped on their word. */
export class TrialCache {
  readonly #byPhone = new LRUCache<string, Map<string, Trial>>({ max: 8 });

  of(phoneId: string, edge: number): Map<string, Trial> {
    const key = `${edge} ${phoneId}`;
    const trials = this.#byPhone.get(key) ?? new Map<string, Trial>();
    this.#byPhone.set(key, trials);
    return trials;
  }
}
