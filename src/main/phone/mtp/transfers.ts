import type { Receiver } from './host.ts';

interface Waiting {
  chunk: Uint8Array;
  taken(wantsMore: boolean): void;
}

/** Turns the chunks that the MTP process sends into what `Phone.read` gives. */
export class Transfers implements Receiver {
  readonly #open = new Map<number, (waiting: Waiting) => void>();
  #count = 0;

  deliver(transfer: number, chunk: Uint8Array): Promise<boolean> {
    const add = this.#open.get(transfer);
    return add ? new Promise((taken) => add({ chunk, taken })) : Promise.resolve(false);
  }

  /** The chunks that are delivered while `send` runs. Ends as it does. */
  async *receive(send: (transfer: number) => Promise<void>): AsyncIterable<Uint8Array> {
    const transfer = this.#count++;
    const queue: Waiting[] = [];
    let wake = (): void => {};
    let ended = false;
    this.#open.set(transfer, (waiting) => {
      queue.push(waiting);
      wake();
    });
    const sending = send(transfer);
    const end = (): void => {
      ended = true;
      wake();
    };
    sending.then(end, end);
    try {
      while (queue.length > 0 || !ended) {
        const next = queue.shift();
        next?.taken(true);
        if (next) yield next.chunk;
        else
          await new Promise<void>((resolve) => {
            wake = resolve;
          });
      }
      await sending;
    } finally {
      this.#open.delete(transfer);
      for (const { taken } of queue) taken(false);
    }
  }
}
