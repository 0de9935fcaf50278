import type { Socket } from 'node:net';
import type { AlbumenError } from '../../../shared/errors.ts';
import { disconnected } from '../failures.ts';

/** The bytes buffered in each direction before backpressure applies. */
const WINDOW = 1024 * 1024;

/** A socket read by asking for bytes. Once it is lost, every wait rejects with `phone-unavailable`. */
export class Wire {
  readonly #socket: Socket;
  readonly #chunks: Buffer[] = [];
  #buffered = 0;
  #failure: AlbumenError | undefined;
  #wake: (() => void) | undefined;
  #silentTicks = 0;

  constructor(socket: Socket) {
    this.#socket = socket;
    socket.on('data', (chunk: Buffer) => {
      this.#chunks.push(chunk);
      this.#buffered += chunk.length;
      if (this.#buffered >= WINDOW) socket.pause();
      this.#wakeWaiter();
    });
    socket.on('drain', () => this.#wakeWaiter());
    socket.on('error', (cause) => this.close(cause));
    socket.on('close', () => this.close());
    socket.resume();
  }

  get closed(): boolean {
    return this.#failure !== undefined;
  }

  get hasInput(): boolean {
    return this.#buffered > 0;
  }

  /** Between one and `limit` bytes, as they arrived: nothing is copied. */
  async readSome(limit: number): Promise<Buffer> {
    while (this.#chunks.length === 0) await this.#wait();
    return this.#take(limit);
  }

  #take(limit: number): Buffer {
    let chunk = this.#chunks[0] as Buffer;
    if (chunk.length > limit) {
      this.#chunks[0] = chunk.subarray(limit);
      chunk = chunk.subarray(0, limit);
    } else this.#chunks.shift();
    this.#buffered -= chunk.length;
    if (this.#buffered < WINDOW / 2 && this.#socket.isPaused()) this.#socket.resume();
    return chunk;
  }

  /** As `read`, with no turn of the event loop. Undefined unless the bytes have arrived in one piece. */
  readNow(length: number): Buffer | undefined {
    return (this.#chunks[0]?.length ?? -1) >= length ? this.#take(length) : undefined;
  }

  async read(length: number): Promise<Buffer> {
    const parts: Buffer[] = [];
    for (let missing = length; missing > 0; ) {
      const part = await this.readSome(missing);
      if (part.length === length) return part;
      parts.push(part);
      missing -= part.length;
    }
    return Buffer.concat(parts);
  }

  /** Sends the parts together. A failure shows in the next read or `drained`. */
  write(...parts: Uint8Array[]): void {
    this.#socket.cork();
    for (const part of parts) this.#socket.write(part);
    this.#socket.uncork();
  }

  async drained(): Promise<void> {
    while (this.closed || this.#socket.writableLength >= WINDOW) await this.#wait();
  }

  /** Counts and returns the consecutive ticks spent waiting for the phone, not for the caller. */
  tick(): number {
    return this.#wake ? ++this.#silentTicks : 0;
  }

  /** An idle wire does not keep the process alive. */
  setIdle(idle: boolean): void {
    if (idle) this.#socket.unref();
    else this.#socket.ref();
  }

  close(cause?: unknown): void {
    this.#failure ??= disconnected(cause);
    this.#socket.destroy();
    this.#wakeWaiter();
  }

  #wait(): Promise<void> {
    if (this.#failure) return Promise.reject(this.#failure);
    return new Promise((resolve) => {
      this.#wake = resolve;
    });
  }

  #wakeWaiter(): void {
    this.#silentTicks = 0;
    this.#wake?.();
    this.#wake = undefined;
  }
}
