import type { Bridges } from './bridges.ts';

/** Loads them only now: adbkit is slow to load, and a folder has no use for it. */
export async function withBridges<T>(work: (bridges: Bridges) => Promise<T>): Promise<T> {
  const bridges = new (await import('./bridges.ts')).Bridges();
  return work(bridges).finally(() => bridges.close());
}
