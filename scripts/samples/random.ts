import { createHash } from 'node:crypto';

export interface Random {
  between(low: number, high: number): number;
  pick<T>(items: readonly T[]): T;
}

/** The same seed always gives the same numbers, and neighbouring seeds unrelated ones. */
export function seededRandom(seed: number | string): Random {
  let state = createHash('sha256').update(String(seed)).digest().readUInt32BE();
  const between = (low: number, high: number): number => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return low + (state / 2 ** 32) * (high - low);
  };
  return { between, pick: <T>(items: readonly T[]): T => items[Math.floor(between(0, items.length))] as T };
}
