import type { Socket } from 'node:net';
import { type BirpcReturn, createBirpc } from 'birpc';
import { AlbumenError, type ErrorCode, explain } from '../../../shared/errors.ts';
import type { Mismatch, OnProgress } from '../../../shared/ipc/commands.ts';

/** What a command asks of the window. */
export interface WindowSide {
  /** Comes first. Every version must keep its `version` and `mismatch`, so that any two can refuse each other. */
  start(hello: {
    version: string;
    pid: number;
    caller: unknown;
  }): Promise<{ mismatch: Mismatch } | { rebuilt: string | null }>;
  call(request: { name: unknown; input?: unknown }): Promise<unknown>;
  end(): Promise<void>;
}

export interface CommandSide {
  progress: OnProgress;
}

interface SentError {
  message: string;
  code?: ErrorCode;
  advice?: string;
}

/** Offers `own` over the socket, as lines of JSON: V8's own format differs between Electron and Node. */
export function connectSocket<Other extends object>(socket: Socket, own: object): BirpcReturn<Other, object> {
  // 'close' follows every error.
  socket.on('error', () => {});
  return createBirpc<Other, object>(own, {
    post: (line) => void socket.write(`${line}\n`),
    on: (listener) =>
      onLines(socket, (line) => Promise.resolve(listener(line)).catch(() => socket.destroy())),
    // birpc puts what was thrown in `e`.
    serialize: (message) => JSON.stringify(message.e ? { ...message, e: sendable(message.e) } : message),
    deserialize(line) {
      const message = JSON.parse(line);
      return message.e ? { ...message, e: revived(message.e) } : message;
    },
    timeout: -1,
  });
}

/** Not `readline`, which also ends a line at characters that JSON leaves in a file's name. */
function onLines(socket: Socket, listener: (line: string) => void): void {
  let unfinished = '';
  socket.setEncoding('utf8').on('data', (text: string) => {
    const lines = text.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    for (const line of lines) listener(line);
  });
}

function sendable(error: unknown): SentError {
  if (!(error instanceof AlbumenError)) return { message: explain(error) };
  return { message: error.message, code: error.code, advice: error.advice };
}

function revived({ message, code, advice = '' }: SentError): Error {
  return code ? new AlbumenError(code, message, advice) : new Error(message);
}
