import { createServer, request as forward } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { listen } from '../support/ports.ts';

/** Where the client's connection is cut: with nothing passed on, with half the body, or with the reply lost. */
export type Fault = 'before' | 'halfway' | 'after' | 'garbled';

const BODY_CAP = 100_000_000;

/** A reverse proxy on loopback that caps bodies at 100 MB, counts block bytes, and fails where it is told. */
export async function startProxy(target: string) {
  const proxy = {
    url: '',
    /** Of blocks that reached the server whole. */
    blockBytes: 0,
    totalBytes: 0,
    /** Asked of each request, as `PUT /api/blocks/…`. The request waits for the answer. */
    fault: (_request: string): Fault | undefined | Promise<Fault | undefined> => undefined,
  };

  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    if (Number(headers['content-length']) > BODY_CAP) return void response.writeHead(413).end();
    const body = await buffer(request).catch(() => undefined);
    const fault = await proxy.fault(`${method} ${url}`);
    if (!body || fault === 'before') return void response.destroy();
    const onward = forward(target + url, { method, headers }).on('error', () => response.destroy());
    if (fault === 'halfway')
      return void onward.write(body.subarray(0, body.length >> 1), () => onward.destroy());
    if (fault === 'garbled') body[body.length - 1] ^= 1;
    proxy.totalBytes += body.length;
    if (method === 'PUT' && url.startsWith('/api/blocks/')) proxy.blockBytes += body.length;
    onward.end(body).on('response', (answer) => {
      answer.on('error', () => response.destroy());
      if (fault === 'after') answer.resume().on('end', () => response.destroy());
      else answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    });
  });

  onTestFinished(() => server.close().closeAllConnections());
  proxy.url = `http://127.0.0.1:${await listen(server)}`;
  return proxy;
}
