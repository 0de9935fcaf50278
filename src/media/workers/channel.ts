import { fork } from 'node:child_process';
import type { EventEmitter } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Reply, Request } from './protocol.ts';

/** One interface for a thread and a child process. */
export interface Channel {
  send(request: Request): void;
  /** The next message, or null once the worker is gone. */
  receive(): Promise<Reply | null>;
  /** Whether it keeps this process running. */
  hold(held: boolean): void;
  stop(): void;
  /** Settles once the worker is gone, with the cause. */
  readonly ended: Promise<string>;
}

export function startThread(entry: string): Channel {
  const resourceLimits = { maxOldGenerationSizeMb: 512, maxYoungGenerationSizeMb: 6 };
  const thread = new Worker(entry, { execArgv: [], resourceLimits });
  return {
    ...listenTo(thread),
    send: (request) => thread.postMessage(request),
    hold: (held) => (held ? thread.ref() : thread.unref()),
    stop: () => void thread.terminate(),
  };
}

export function startProcess(entry: string): Channel {
  const child = fork(entry, {
    execArgv: [],
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  return {
    ...listenTo(child),
    send: (request) => void child.send(request),
    hold(held) {
      for (const handle of [child, child.channel]) held ? handle?.ref() : handle?.unref();
    },
    stop: () => void child.kill('SIGKILL'),
  };
}

function listenTo(worker: EventEmitter): Pick<Channel, 'receive' | 'ended'> {
  let deliver = (_reply: Reply | null): void => {};
  let gone = false;
  const ended = new Promise<string>((resolve) => {
    const end = (cause: string): void => {
      gone = true;
      deliver(null);
      resolve(cause);
    };
    worker.on('error', (error: Error) => end(error.message));
    worker.on('exit', (code, signal) => end(`it ended with ${signal ?? `code ${code}`}`));
  });
  worker.on('message', (reply: Reply) => deliver(reply));
  const receive = (): Promise<Reply | null> =>
    new Promise((resolve) => {
      deliver = resolve;
      if (gone) resolve(null);
    });
  return { receive, ended };
}
