import pLimit, { type LimitFunction } from 'p-limit';
import { AlbumenError } from '../../shared/errors.ts';
import type { Channel } from './channel.ts';
import type { Reply, Request, Tasks } from './protocol.ts';

export interface PoolOptions {
  start(): Channel;
  size: number;
  /** How long a worker may take to answer before it is killed. */
  timeoutMs: number;
}

/** WebAssembly memory never shrinks, so ending an idle worker is the only way to give it back. */
const IDLE_TIMEOUT_MS = 30_000;

/**
 * Workers that start on demand and take one task at a time, so a crash affects one file. Not a library:
 * piscina has no child processes, workerpool never ends idle workers, and tinypool pipes a child's output
 * into ours and rejects alike for a worker that cannot start and a file that crashes it.
 */
export class Pool<T extends Tasks> {
  readonly #options: PoolOptions;
  readonly #limit: LimitFunction;
  readonly #all = new Set<Channel>();
  /** Each with the timer that will end it. */
  readonly #idle = new Map<Channel, NodeJS.Timeout>();
  #closed = false;

  constructor(options: PoolOptions) {
    this.#options = options;
    this.#limit = pLimit(options.size);
  }

  /** Undefined if the task threw, crashed or timed out. Rejects if the file or a worker is unavailable. */
  async run<K extends keyof T & string>(
    task: K,
    ...args: Parameters<T[K]>
  ): Promise<Awaited<ReturnType<T[K]>> | undefined> {
    const reply = await this.#limit(() => this.#request({ task, args }));
    if (reply?.kind === 'unavailable')
      throw new AlbumenError('file-unavailable', reply.message, reply.advice);
    return reply?.kind === 'answer' ? (reply.value as Awaited<ReturnType<T[K]>>) : undefined;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([...this.#all].map((worker) => this.#stop(worker)));
  }

  async #request(request: Request): Promise<Reply | null> {
    this.#refuseIfClosed();
    const [idle] = this.#idle.keys();
    const worker = idle ?? (await this.#start());
    this.#wake(worker);
    worker.send(request);
    const reply = await this.#await(worker);
    if (reply && !this.#closed) {
      worker.hold(false);
      this.#idle.set(worker, setTimeout(() => this.#stop(worker), IDLE_TIMEOUT_MS).unref());
    }
    return reply;
  }

  /** Throws on failure: reporting every file as unstamped would let previews pass as originals. */
  async #start(): Promise<Channel> {
    const worker = this.#options.start();
    this.#all.add(worker);
    void worker.ended.then(() => {
      this.#wake(worker);
      this.#all.delete(worker);
    });
    if (await this.#await(worker)) return worker;
    throw new AlbumenError(
      'file-unavailable',
      `The part of Albumen that reads photos did not start: ${await worker.ended}.`,
      'Try again, and reinstall Albumen if it keeps happening.',
    );
  }

  async #await(worker: Channel): Promise<Reply | null> {
    const deadline = setTimeout(() => worker.stop(), this.#options.timeoutMs);
    const reply = await worker.receive();
    clearTimeout(deadline);
    if (!reply) this.#refuseIfClosed();
    return reply;
  }

  #wake(worker: Channel): void {
    clearTimeout(this.#idle.get(worker));
    this.#idle.delete(worker);
    worker.hold(true);
  }

  #stop(worker: Channel): Promise<string> {
    this.#wake(worker);
    worker.stop();
    return worker.ended;
  }

  #refuseIfClosed(): void {
    if (this.#closed)
      throw new AlbumenError('transient', 'Albumen closed before this file was read.', 'Try again.');
  }
}
