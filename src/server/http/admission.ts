import type { IncomingMessage } from 'node:http';
import { Refusal } from '../access/grants.ts';
import type { RouteName } from '../protocol/routes.ts';
import { BUDGETS, PROGRESS_BYTES, REQUESTS_PER_DEVICE, SMALL_BODY_BYTES } from './capacity.ts';
import { endOf } from './connections.ts';
import { FairQueue, type Permit } from './fair-queue.ts';

/** How often a transfer is checked within `maxWaitMs`. Half as many checks without progress are a stall. */
const CHECKS = 10;

export class Busy extends Refusal {
  constructor(message = 'The server is busy with other transfers.') {
    super(503, 'transient', message, 'Try again in a moment.');
  }
}

/** The permits of one request. It keeps them until its answer is out and its handler has returned. */
export class Admitted {
  readonly #request: IncomingMessage;
  readonly #releases: (() => void)[] = [];
  #holders = 1;

  constructor(request: IncomingMessage) {
    this.#request = request;
    endOf(request).addEventListener('abort', () => this.#leave());
  }

  add(release: () => void): void {
    if (endOf(this.#request).aborted) release();
    else this.#releases.push(release);
  }

  /** A handler holds the body even when its client has gone. */
  async during<T>(handler: () => Promise<T>): Promise<T> {
    this.#holders++;
    return handler().finally(() => this.#leave());
  }

  #leave(): void {
    if (--this.#holders === 0) for (const release of this.#releases.splice(0)) release();
  }
}

/** Makes a request wait, with its body unread, until there is memory for the body and for the answer. */
export class Admission {
  readonly #maxWaitMs: number;
  readonly #uploads: FairQueue;
  /** For the routes whose answers are large. */
  readonly #answers: Partial<Record<RouteName, FairQueue>>;
  readonly #requests = new Map<string, number>();

  constructor(maxWaitMs: number) {
    this.#maxWaitMs = maxWaitMs;
    this.#uploads = new FairQueue(BUDGETS.uploads, maxWaitMs);
    this.#answers = {
      content: new FairQueue(BUDGETS.downloads, maxWaitMs),
      changes: new FairQueue(BUDGETS.changes, maxWaitMs),
      thumbnail: new FairQueue(BUDGETS.thumbnails, maxWaitMs),
    };
  }

  /** Undefined if its turn did not come. Rejects at once if the device has too many requests under way. */
  async admit(
    request: IncomingMessage,
    route: RouteName,
    device: string,
    bodyBytes: number,
  ): Promise<Admitted | undefined> {
    const admitted = new Admitted(request);
    admitted.add(this.#count(device));
    const [queue, cost] =
      route in this.#answers || bodyBytes <= SMALL_BODY_BYTES
        ? [this.#answers[route], 1]
        : [this.#uploads, bodyBytes];
    if (queue) {
      const permit = await queue.acquire(device, cost, endOf(request));
      if (!permit) return undefined;
      const watcher = this.#watch(request, permit);
      admitted.add(() => {
        clearInterval(watcher);
        if (request.complete) permit.progress();
        permit.release();
      });
    }
    return endOf(request).aborted ? undefined : admitted;
  }

  /** Returns what ends the count. */
  #count(device: string): () => void {
    const count = this.#requests.get(device) ?? 0;
    if (count >= REQUESTS_PER_DEVICE) throw new Busy(`This device already has ${count} requests under way.`);
    this.#requests.set(device, count + 1);
    return () => {
      const left = (this.#requests.get(device) ?? 1) - 1;
      if (left > 0) this.#requests.set(device, left);
      else this.#requests.delete(device);
    };
  }

  /** Cuts off a client that has stopped sending or reading, once another request needs its permit. */
  #watch(request: IncomingMessage, permit: Permit): NodeJS.Timeout {
    const { socket } = request;
    const moved = (): number => socket.bytesRead + socket.bytesWritten;
    let mark = moved();
    // Looks are counted rather than time, so that a server that was itself held up blames no client.
    let stillLooks = 0;
    return setInterval(() => {
      const awaitsClient = !request.complete || socket.writableLength > 0;
      if (!awaitsClient) stillLooks = 0;
      else if (moved() - mark >= PROGRESS_BYTES) {
        [mark, stillLooks] = [moved(), 0];
        permit.progress();
      } else if (++stillLooks >= CHECKS / 2 && permit.isWanted()) {
        // The rest have probably stalled with it. A client that is still there sends them again.
        permit.refuseWaiting();
        socket.destroy();
      }
    }, this.#maxWaitMs / CHECKS);
  }
}
