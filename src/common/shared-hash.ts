// SHA-256 on other threads. The thread pool's `subtle.digest` would copy each block first.

import { hash } from 'node:crypto';
import { Worker } from 'node:worker_threads';

/** Fewer bytes than this are hashed sooner than they are handed over. */
const HANDED_OVER_FROM = 1024 * 1024;

/** A file that fits in memory, and the size that it should have. */
interface SmallFile {
  path: string;
  size: number;
}

const HASHER = `
  const { hash } = process.getBuiltinModule('node:crypto');
  const { closeSync, openSync, readSync } = process.getBuiltinModule('node:fs');
  const { parentPort } = process.getBuiltinModule('node:worker_threads');
  let room = Buffer.alloc(0);
  function hashFile({ path, size }) {
    if (room.length <= size) room = Buffer.allocUnsafeSlow(2 * size + 1);
    try {
      const file = openSync(path, 'r');
      try {
        const isWhole = readSync(file, room, 0, size, 0) === size && readSync(file, room, size, 1, size) === 0;
        return isWhole ? hash('sha256', room.subarray(0, size)) : null;
      } finally {
        closeSync(file);
      }
    } catch {
      return null;
    }
  }
  parentPort.on('message', (asked) =>
    parentPort.postMessage(Array.isArray(asked) ? asked.map(hashFile) : hash('sha256', asked)),
  );
`;

/** A thread that starts when it is first asked. */
class Hasher {
  #worker: Worker | undefined;
  /** Answers come in the order of the questions. Null tells that the thread has ended. */
  readonly #waiting: ((answer: unknown) => void)[] = [];

  get backlog(): number {
    return this.#waiting.length;
  }

  async ask<Answer>(question: Uint8Array | readonly SmallFile[]): Promise<Answer | null> {
    this.#worker ??= this.#start();
    this.#worker.postMessage(question);
    this.#worker.ref();
    return new Promise((resolve) => this.#waiting.push((answer) => resolve(answer as Answer | null)));
  }

  #start(): Worker {
    const worker = new Worker(HASHER, { eval: true, execArgv: [] });
    worker.on('message', (answer: unknown) => {
      this.#waiting.shift()?.(answer);
      if (this.backlog === 0) worker.unref();
    });
    // `exit` follows, and those who wait then hash for themselves.
    worker.on('error', () => {});
    worker.on('exit', () => {
      this.#worker = undefined;
      for (const resolve of this.#waiting.splice(0)) resolve(null);
    });
    worker.unref();
    return worker;
  }
}

const [first, second] = [new Hasher(), new Hasher()];

/** A large block in shared memory is hashed on another thread, and must not change meanwhile. */
export async function sha256OfBlock(bytes: Uint8Array): Promise<string> {
  const isWorthIt = bytes.length >= HANDED_OVER_FROM && bytes.buffer instanceof SharedArrayBuffer;
  return (isWorthIt && (await first.ask<string>(bytes).catch(() => null))) || hash('sha256', bytes);
}

/**
 * Reads and hashes files with blocking calls, which cost a fraction of a trip through the thread pool.
 * Null for any that was not read, or has another size.
 */
export async function sha256OfFiles(files: readonly SmallFile[]): Promise<(string | null)[]> {
  const hasher = second.backlog < first.backlog ? second : first;
  return (await hasher.ask<(string | null)[]>(files).catch(() => null)) ?? files.map(() => null);
}
