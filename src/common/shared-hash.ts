// A copy's thread is otherwise half taken up by SHA-256. The thread pool's `subtle.digest` would copy each block first.

import { hash } from 'node:crypto';
import { Worker } from 'node:worker_threads';

/** Fewer bytes than this are hashed sooner than they are handed over. */
const HANDED_OVER_FROM = 1024 * 1024;

const HASHER = `
  const { hash } = process.getBuiltinModule('node:crypto');
  const { parentPort } = process.getBuiltinModule('node:worker_threads');
  parentPort.on('message', (bytes) => parentPort.postMessage(hash('sha256', bytes)));
`;

interface Thread {
  worker: Worker;
  /** Answers come in the order of the questions. Null tells that the thread has ended. */
  waiting: ((sha256: string | null) => void)[];
}

let thread: Thread | undefined;

/** A large block in shared memory is hashed on another thread, and must not change meanwhile. */
export async function sha256OfBlock(bytes: Uint8Array): Promise<string> {
  const isWorthIt = bytes.length >= HANDED_OVER_FROM && bytes.buffer instanceof SharedArrayBuffer;
  return (isWorthIt && (await handOver(bytes).catch(() => null))) || hash('sha256', bytes);
}

async function handOver(bytes: Uint8Array): Promise<string | null> {
  thread ??= start();
  const { worker, waiting } = thread;
  worker.postMessage(bytes);
  worker.ref();
  return new Promise((resolve) => waiting.push(resolve));
}

function start(): Thread {
  const worker = new Worker(HASHER, { eval: true, execArgv: [] });
  const waiting: Thread['waiting'] = [];
  worker.on('message', (sha256: string) => {
    waiting.shift()?.(sha256);
    if (waiting.length === 0) worker.unref();
  });
  // `exit` follows, and those who wait then hash for themselves.
  worker.on('error', () => {});
  worker.on('exit', () => {
    thread = undefined;
    for (const resolve of waiting.splice(0)) resolve(null);
  });
  worker.unref();
  return { worker, waiting };
}
