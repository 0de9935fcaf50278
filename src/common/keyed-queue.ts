/** Runs work that shares a key one at a time, in order. */
export class KeyedQueue {
  readonly #last = new Map<string, Promise<unknown>>();

  async run<T>(key: string | string[], work: () => Promise<T>): Promise<T> {
    const keys = [key].flat();
    const result = Promise.allSettled(keys.map((each) => this.#last.get(each))).then(() => work());
    for (const each of keys) this.#last.set(each, result);
    try {
      return await result;
    } finally {
      for (const each of keys) if (this.#last.get(each) === result) this.#last.delete(each);
    }
  }
}
