/** One promise per key, shared by all callers. A rejected one is dropped. */
export class PromiseCache<Value> {
  readonly #results = new Map<string, Promise<Value>>();

  get(key: string, make: () => Promise<Value>): Promise<Value> {
    const known = this.#results.get(key);
    if (known) return known;
    const result = make();
    this.#results.set(key, result);
    result.catch(() => {
      if (this.holds(key, result)) this.#results.delete(key);
    });
    return result;
  }

  /** Whether `get` would still give this very result. */
  holds(key: string, result: Promise<Value>): boolean {
    return this.#results.get(key) === result;
  }

  /** Forgets one key, or all of them, at once; resolves with what had been made. */
  async forget(key?: string): Promise<Value[]> {
    const dropped = [...this.#results].filter(([each]) => key === undefined || each === key);
    for (const [each] of dropped) this.#results.delete(each);
    const settled = await Promise.allSettled(dropped.map(([, result]) => result));
    return settled.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
  }
}

/** The same for one promise. */
export function sharedUnlessRejected<Value>(make: () => Promise<Value>): () => Promise<Value> {
  const cache = new PromiseCache<Value>();
  return () => cache.get('', make);
}
