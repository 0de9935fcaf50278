export const STILL_WORKING = Symbol('still working');

/** Work that may outlast a proxy's patience. It goes on by itself, and a repeated request joins it. */
export class SlowWork {
  readonly #running = new Map<string, Promise<unknown>>();
  readonly #patienceMs: number;

  constructor(patienceMs: number) {
    this.#patienceMs = patienceMs;
  }

  /** `work` must be safe to repeat, since a request may come just after it has ended. */
  async join(key: string, work: () => Promise<unknown>): Promise<unknown> {
    let running = this.#running.get(key);
    if (!running) {
      running = work().finally(() => this.#running.delete(key));
      this.#running.set(key, running);
    }
    const waited = Promise.withResolvers<typeof STILL_WORKING>();
    const timer = setTimeout(waited.resolve, this.#patienceMs, STILL_WORKING);
    return Promise.race([running, waited.promise]).finally(() => clearTimeout(timer));
  }

  async settled(): Promise<void> {
    await Promise.allSettled(this.#running.values());
  }
}
