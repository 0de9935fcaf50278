import { createServer } from 'node:net';
import { onTestFinished } from 'vitest';
import { listen } from '../support/ports.ts';

/** An adb server with one answer to everything, or one to each request, for what the rig cannot do. */
export async function adbAnswering(answers: string | Record<string, string>) {
  const requests: string[] = [];
  const server = createServer((socket) =>
    socket.once('data', (request) => {
      const asked = request.toString().slice(4);
      requests.push(asked);
      const answer = typeof answers === 'string' ? answers : answers[asked];
      if (answer === undefined) return void socket.end('FAIL0002no');
      socket.end(`OKAY${answer.length.toString(16).padStart(4, '0')}${answer}`);
    }),
  );
  onTestFinished(() => void server.close());
  return { port: await listen(server), requests };
}
