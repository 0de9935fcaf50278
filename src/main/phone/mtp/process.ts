import { fork } from 'node:child_process';
import { closeSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { createBirpc } from 'birpc';
import { packagePath } from '../../../common/package-path.ts';
import { AlbumenError } from '../../../shared/errors.ts';
import { disconnected } from '../failures.ts';
import { openChunkFile, receiveChunk, type SentChunk } from './chunk-file.ts';
import type { Host, Receiver } from './host.ts';
import { Transfers } from './transfers.ts';
import { within } from './within.ts';

/** A way to a `Host`. */
export interface Link {
  readonly transfers: Transfers;
  call<Result>(request: (host: Host) => Promise<Result>): Promise<Result>;
  /** Gives up this link. The last one to be closed ends the process. */
  close(): Promise<void>;
}

const WORKER = import.meta.url.endsWith('.ts')
  ? fileURLToPath(import.meta.url).replace(/process\.ts$/, 'worker.ts')
  : packagePath('out', 'main', 'mtp-worker.js');

const TICK_MS = 1000;
/** Counted, not timed, so that a computer's sleep is not taken for silence. */
const MOST_SILENT_TICKS = 30;
/** More for starting, which a busy computer draws out. */
const STARTING_TICKS = 120;
/** How long closing waits for the devices to be let go. The process finishes that by itself. */
const RELEASE_MS = 2000;

/** One for each bus, since only one process can claim a device. */
const shared = new Map<string | undefined, { users: number; running?: Running; transfers: Transfers }>();

/**
 * `bus` names a module that stands in for this computer's USB. The process starts at the first call, and
 * again at the first call after it has died.
 */
export function linkToProcess(bus: string | undefined): Link {
  const own = shared.get(bus) ?? { users: 0, transfers: new Transfers() };
  shared.set(bus, own);
  own.users++;
  let closed = false;
  return {
    transfers: own.transfers,
    async call(request) {
      if (closed) throw disconnected();
      if (!own.running?.isAlive()) own.running = start(bus, own.transfers);
      return own.running.call(request);
    },
    async close() {
      if (closed) return;
      closed = true;
      if (--own.users > 0) return;
      shared.delete(bus);
      await own.running?.stop();
    },
  };
}

interface Running extends Pick<Link, 'call'> {
  isAlive(): boolean;
  stop(): Promise<void>;
}

function start(bus: string | undefined, transfers: Transfers): Running {
  const file = openChunkFile();
  const child = fork(WORKER, file === undefined ? [] : ['4'], {
    execArgv: [],
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', ALBUMEN_USB: bus },
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc', file ?? 'ignore'],
  });
  let calls = 0;
  let silentTicks = -STARTING_TICKS;
  const host = createBirpc<Host, Receiver<SentChunk>>(
    { deliver: (transfer, sent) => transfers.deliver(transfer, receiveChunk(file, sent)) },
    {
      post: (message) => void child.send(message, () => {}),
      on: (listener) =>
        child.on('message', (message) => {
          silentTicks = 0;
          if (message !== 'beat') listener(message);
        }),
      deserialize: (message) => {
        const { e: error } = message;
        return error?.advice
          ? {
              ...message,
              e: new AlbumenError(error.code, error.message, error.advice, { cause: error.cause }),
            }
          : message;
      },
      timeout: -1,
    },
  );
  const end = (cause: unknown): void => {
    clearInterval(watchdog);
    host.$rejectPendingCalls(({ reject }) => reject(processLost(cause)));
    host.$close();
  };
  const watchdog = setInterval(() => {
    if (++silentTicks <= MOST_SILENT_TICKS) return;
    child.kill('SIGKILL');
    end(new Error('The MTP process stopped answering'));
  }, TICK_MS).unref();
  child
    .on('error', end)
    .on('exit', (code, signal) => end(new Error(`The MTP process ended with ${signal ?? code}`)));
  // Only once no more messages can come, since the number may then stand for another file.
  child.once('close', () => file === undefined || closeSync(file));
  child.unref();

  const call: Link['call'] = async (request) => {
    if (calls++ === 0) child.channel?.ref();
    try {
      return await request(host as unknown as Host);
    } finally {
      if (--calls === 0) child.channel?.unref();
    }
  };
  return {
    call,
    isAlive: () => !host.$closed,
    async stop() {
      if (!host.$closed)
        await within(
          RELEASE_MS,
          call((remote) => remote.release()).catch(() => {}),
        );
      end(new Error('The phone was closed'));
      if (child.connected) child.disconnect();
    },
  };
}

function processLost(cause: unknown): AlbumenError {
  const advice = 'Plug the phone or camera in again, and try again.';
  return new AlbumenError('phone-unavailable', 'The connection to USB devices was lost.', advice, { cause });
}
