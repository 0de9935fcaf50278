import pLimit from 'p-limit';
import type { Link } from './link.ts';
import type { Wire } from './wire.ts';

const CONNECTIONS = 8;

export interface Lease extends Disposable {
  wire: Wire;
  /** Lets the wire be reused. Without this call it may hold unread bytes, and is closed. */
  finish(): void;
}

/** A few sync connections, opened when needed and reused. */
export class SyncPool {
  readonly #link: Link;
  readonly #idle: Wire[] = [];
  readonly #limit = pLimit(CONNECTIONS);

  constructor(link: Link) {
    this.#link = link;
  }

  lease(): Promise<Lease> {
    return new Promise((resolve, reject) => {
      this.#limit(async () => {
        const wire = await this.#take();
        let finished = false;
        await new Promise<void>((release) => {
          const finish = (): void => {
            finished = true;
          };
          resolve({ wire, finish, [Symbol.dispose]: release });
        });
        if (!finished) return wire.close();
        wire.setIdle(true);
        this.#idle.push(wire);
      }).catch(reject);
    });
  }

  async use<T>(exchange: (wire: Wire) => Promise<T>): Promise<T> {
    using lease = await this.lease();
    const result = await exchange(lease.wire);
    lease.finish();
    return result;
  }

  async #take(): Promise<Wire> {
    let wire = this.#idle.pop();
    while (wire?.closed) wire = this.#idle.pop();
    wire?.setIdle(false);
    return wire ?? this.#link.open('sync:');
  }
}
