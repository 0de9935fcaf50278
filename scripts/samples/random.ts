import { createHash } from 'node:crypto';

export interface Random {
  between(low: number, high: number): number;
  pick<T>(items: readonly T[]): T;
  /** A key, with odds in proportion to its number. */
  weighted<Key extends string>(weights: Record<Key, number>): Key;
}

/** The same seed always gives the same numbers, and neighbouring seeds unrelated ones. */
export function seededRandom(seed: number | string): Random {
  let state = createHash('sha256').update(String(seed)).digest().readUInt32BE();
  const between = (low: number, high: number): number => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return low + (state / 2 ** 32) * (high - low);
  };
  function weighted<Key extends string>(weights: Record<Key, number>): Key {
    const entries = Object.entries(weights) as [Key, number][];
    const total = entries.reduce((sum, [, weight]) => sum + weight, 0);
    let left = between(0, total);
    for (const [key, weight] of entries) {
      left -= weight;
      if (left < 0) return key;
    }
    return entries[0][0];
  }
  const pick = <T>(items: readonly T[]): T => items[Math.floor(between(0, items.length))] as T;
  return { between, pick, weighted };
}
