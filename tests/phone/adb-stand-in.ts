import { createServer } from 'node:net';
import { onTestFinished } from 'vitest';
import { listen } from '../support/ports.ts';

/** An adb server with one answer to everything, for what the rig cannot do: pairing, and unready phones. */
export async function adbAnswering(answer: string) {
  const requests: string[] = [];
  const server = createServer((socket) =>
    socket.once('data', (request) => {
      requests.push(request.toString().slice(4));
      socket.end(`OKAY${answer.length.toString(16).padStart(4, '0')}${answer}`);
    }),
  );
  onTestFinished(() => void server.close());
  return { port: await listen(server), requests };
}
