import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { CONNECTIONS, PIPELINED_REQUESTS } from './capacity.ts';

interface Connection {
  socket: Socket;
  /** One for each request that is not yet answered. */
  requests: Set<AbortController>;
}

const endings = new WeakMap<IncomingMessage, AbortSignal>();

/** Aborts once the answer is out, or the connection is gone. */
export function endOf(request: IncomingMessage): AbortSignal {
  return endings.get(request) as AbortSignal;
}

/** Under TLS a request's socket is not the one that was accepted, but it has the same addresses. */
function keyOf({ localAddress, remoteAddress, remotePort }: Socket): string {
  return `${localAddress} ${remoteAddress} ${remotePort}`;
}

/**
 * Bounds the number of connections. At the limit, the one that has gone longest with no request under way
 * is closed, so that silent connections cannot keep others out.
 */
export function limitConnections(server: Server): Server {
  /** With the most recently used at the end. */
  const open = new Map<string, Connection>();

  server.on('connection', (socket: Socket) => {
    const key = keyOf(socket);
    const connection: Connection = { socket, requests: new Set() };
    open.set(key, connection);
    socket.once('close', () => {
      if (open.get(key) === connection) open.delete(key);
      // A pipelined answer that was still queued has no event of its own.
      for (const request of connection.requests) request.abort(null);
    });
    if (open.size <= CONNECTIONS) return;
    const [idleKey, idle] = open.entries().find(([, { requests }]) => requests.size === 0) ?? [
      key,
      connection,
    ];
    open.delete(idleKey);
    idle.socket.destroy();
  });

  return server.prependListener('request', (request: IncomingMessage, response: ServerResponse) => {
    const key = keyOf(request.socket);
    const connection = open.get(key);
    if (!connection || connection.requests.size >= PIPELINED_REQUESTS) {
      endings.set(request, AbortSignal.abort(null));
      return void request.socket.destroy();
    }
    const ending = new AbortController();
    endings.set(request, ending.signal);
    open.delete(key);
    open.set(key, connection);
    connection.requests.add(ending);
    response.once('close', () => {
      connection.requests.delete(ending);
      ending.abort(null);
    });
  });
}
