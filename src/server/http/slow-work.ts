import { BUDGETS } from './capacity.ts';
import { FairQueue } from './fair-queue.ts';

export const STILL_WORKING = Symbol('still working');

interface Task {
  /** The same for a repeated request. */
  key: string;
  device: string;
  cost: number;
  /** Must be safe to repeat, since a request may come just after it has ended. */
  work(): Promise<unknown>;
}

/** Work that may outlast a proxy's timeout. It goes on by itself, and a repeated request joins it. */
export class SlowWork {
  readonly #running = new Map<string, Promise<unknown>>();
  readonly #maxWaitMs: number;
  readonly #queue: FairQueue;

  constructor(maxWaitMs: number) {
    this.#maxWaitMs = maxWaitMs;
    this.#queue = new FairQueue(BUDGETS.slowWork, maxWaitMs);
  }

  async join(task: Task): Promise<unknown> {
    const { key } = task;
    let running = this.#running.get(key);
    if (!running) {
      running = this.#run(task).finally(() => this.#running.delete(key));
      this.#running.set(key, running);
    }
    const waited = Promise.withResolvers<typeof STILL_WORKING>();
    const timer = setTimeout(waited.resolve, this.#maxWaitMs, STILL_WORKING);
    return Promise.race([running, waited.promise]).finally(() => clearTimeout(timer));
  }

  async settled(): Promise<void> {
    await Promise.allSettled(this.#running.values());
  }

  /** Work whose turn does not come is dropped, and begins with a later repeat of its request. */
  async #run({ device, cost, work }: Task): Promise<unknown> {
    const permit = await this.#queue.acquire(device, cost);
    return permit ? work().finally(permit.release) : STILL_WORKING;
  }
}
