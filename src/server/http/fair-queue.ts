export interface Budget {
  /** The most that all devices together may hold. */
  total: number;
  /** The most that one device may hold. No request may cost more. */
  perDevice: number;
}

/** A part of a budget, held until it is released. */
export interface Permit {
  /** Says that the device is getting on, so that its waiting requests keep their places. */
  progress(): void;
  /** Whether some request is waiting for what this one holds. */
  isWanted(): boolean;
  /** Ends the wait of the device's other requests. */
  refuseWaiting(): void;
  release(): void;
}

interface Waiter {
  cost: number;
  timer: NodeJS.Timeout;
  settle(permit?: Permit): void;
}

interface Device {
  id: string;
  held: number;
  waiting: Set<Waiter>;
}

/**
 * Shares a budget among devices. Each device's requests are taken in order, and the device that holds least
 * goes first, so a long queue delays only its own.
 */
export class FairQueue {
  readonly #budget: Budget;
  readonly #maxWaitMs: number;
  /** Those that hold or wait, with the one served last at the end. */
  readonly #devices = new Map<string, Device>();
  #held = 0;

  constructor(budget: Budget, maxWaitMs: number) {
    this.#budget = budget;
    this.#maxWaitMs = maxWaitMs;
  }

  /** Undefined if the device made no progress for all of `maxWaitMs`, or the signal ended the wait. */
  acquire(id: string, cost: number, signal?: AbortSignal): Promise<Permit | undefined> {
    if (signal?.aborted) return Promise.resolve(undefined);
    const device = this.#devices.get(id) ?? { id, held: 0, waiting: new Set() };
    this.#devices.set(id, device);
    return new Promise((resolve) => {
      const giveUp = (): void => {
        waiter.settle();
        this.#admit();
      };
      const waiter: Waiter = {
        cost,
        timer: setTimeout(giveUp, this.#maxWaitMs),
        settle: (permit) => {
          clearTimeout(waiter.timer);
          signal?.removeEventListener('abort', giveUp);
          device.waiting.delete(waiter);
          this.#forgetIfIdle(device);
          resolve(permit);
        },
      };
      signal?.addEventListener('abort', giveUp);
      device.waiting.add(waiter);
      this.#admit();
    });
  }

  /** The waiter whose turn it is. Smaller ones do not pass it, or a large one might never fit. */
  #next(): { device: Device; waiter: Waiter } | undefined {
    let next: { device: Device; waiter: Waiter } | undefined;
    for (const device of this.#devices.values()) {
      const [waiter] = device.waiting;
      if (!waiter || device.held + waiter.cost > this.#budget.perDevice) continue;
      if (!next || device.held < next.device.held) next = { device, waiter };
    }
    return next;
  }

  #admit(): void {
    for (let next = this.#next(); next; next = this.#next()) {
      const { device, waiter } = next;
      if (this.#held + waiter.cost > this.#budget.total) return;
      this.#held += waiter.cost;
      device.held += waiter.cost;
      this.#devices.delete(device.id);
      this.#devices.set(device.id, device);
      waiter.settle(this.#permit(device, waiter.cost));
    }
  }

  #permit(device: Device, cost: number): Permit {
    return {
      progress() {
        for (const { timer } of device.waiting) timer.refresh();
      },
      isWanted: () => device.waiting.size > 0 || this.#next() !== undefined,
      refuseWaiting() {
        for (const waiter of device.waiting) waiter.settle();
      },
      release: () => {
        this.#held -= cost;
        device.held -= cost;
        this.#forgetIfIdle(device);
        this.#admit();
      },
    };
  }

  #forgetIfIdle({ id, held, waiting }: Device): void {
    if (held === 0 && waiting.size === 0) this.#devices.delete(id);
  }
}
