import type { MessagePort, Worker } from 'node:worker_threads';
import { type BirpcReturn, createBirpc } from 'birpc';
import type { Reply } from '../../shared/ipc/call.ts';
import type { MediaReply, MediaRequest } from '../service/pictures/requests.ts';

export interface WorkerData {
  /** Electron's data folder, where caches go. */
  dataDir: string;
}

/** What Electron's thread asks of the service's. The other direction is `Desktop`. */
export interface ServiceThread {
  /** One of the contract's calls, not yet validated. */
  call(name: unknown, input?: unknown): Promise<Reply<unknown>>;
  media(request: MediaRequest): Promise<MediaReply | null>;
  close(): Promise<void>;
}

/** Offers `own` to the other thread, and gives what that one offers. */
export function connect<Other extends object>(
  port: MessagePort | Worker,
  own: object,
): BirpcReturn<Other, object> {
  return createBirpc<Other, object>(own, {
    post: (message) => port.postMessage(message),
    on: (listener) => port.on('message', listener),
    // A call may wait for a person, or for a whole library to be read.
    timeout: -1,
  });
}
