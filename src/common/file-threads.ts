// Hashing and copying on two other threads. The thread pool's `subtle.digest` would copy each block first.

import { hash } from 'node:crypto';
import { Worker } from 'node:worker_threads';
import { batched } from './batched.ts';
import { type Copied, fileTasks, type SmallCopy, type SmallFile } from './file-tasks.ts';

type Tasks = ReturnType<typeof fileTasks>;

/** Fewer bytes than this are hashed sooner than they are handed over. */
const HANDED_OVER_FROM = 1024 * 1024;
const COPIES_TOGETHER = 128;

const SOURCE = `
  const tasks = (${fileTasks})();
  const { parentPort } = process.getBuiltinModule('node:worker_threads');
  parentPort.on('message', async ([id, task, input]) => parentPort.postMessage([id, await tasks[task](input)]));
`;

/** A thread that starts when it is first asked. */
class FileThread {
  #worker: Worker | undefined;
  readonly #waiting = new Map<number, (answer: unknown) => void>();
  #count = 0;

  get backlog(): number {
    return this.#waiting.size;
  }

  /** Null if the thread could not start, or has ended. */
  ask<Task extends keyof Tasks>(
    task: Task,
    input: Parameters<Tasks[Task]>[0],
  ): Promise<Awaited<ReturnType<Tasks[Task]>> | null> {
    const id = this.#count++;
    try {
      this.#worker ??= this.#start();
      this.#worker.postMessage([id, task, input]);
      this.#worker.ref();
    } catch {
      return Promise.resolve(null);
    }
    return new Promise((resolve) => this.#waiting.set(id, resolve as (answer: unknown) => void));
  }

  #start(): Worker {
    const worker = new Worker(SOURCE, { eval: true, execArgv: [] });
    worker.on('message', ([id, answer]: [number, unknown]) => {
      this.#waiting.get(id)?.(answer);
      this.#waiting.delete(id);
      if (this.backlog === 0) worker.unref();
    });
    // `exit` follows, and those who wait then do the work themselves.
    worker.on('error', () => {});
    worker.on('exit', () => {
      this.#worker = undefined;
      for (const resolve of this.#waiting.values()) resolve(null);
      this.#waiting.clear();
    });
    worker.unref();
    return worker;
  }
}

const [first, second] = [new FileThread(), new FileThread()];
const leastBusy = (): FileThread => (second.backlog < first.backlog ? second : first);

/** A large block in shared memory is hashed on another thread, and must not change meanwhile. */
export async function sha256OfBlock(bytes: Uint8Array): Promise<string> {
  const isWorthIt = bytes.length >= HANDED_OVER_FROM && bytes.buffer instanceof SharedArrayBuffer;
  return (isWorthIt && (await first.ask('hashBytes', bytes))) || hash('sha256', bytes);
}

/** Null for any that was not read, or has another size. */
export async function sha256OfFiles(files: readonly SmallFile[]): Promise<(string | null)[]> {
  return (await leastBusy().ask('hashFiles', files)) ?? files.map(() => null);
}

/** Copies a file only if it has the checksum, and over no other. After null, the temporary file may be there in part. */
export const copyChecked: (copy: SmallCopy) => Promise<Copied | null> = batched(
  async (copies: readonly SmallCopy[]) =>
    (await leastBusy().ask('copyFiles', copies)) ?? copies.map(() => null),
  { maxBatchSize: COPIES_TOGETHER, batchScheduleFn: setImmediate },
);
