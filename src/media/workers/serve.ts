import { parentPort } from 'node:worker_threads';
import { hasCode } from '../../shared/errors.ts';
import type { Reply, Request, Tasks } from './protocol.ts';

/** Answers a `Pool` from inside one of its threads or processes. */
export function serve(tasks: Tasks): void {
  // Parsers log warnings, and a thread's console is the command line's JSON output.
  console.log = console.warn = console.error = (): void => {};
  if (!parentPort) {
    // Ctrl-C reaches the whole process group. What it means is for the parent to decide.
    process.on('SIGINT', () => {});
    process.on('disconnect', () => process.exit());
  }
  const send = (reply: Reply): unknown =>
    parentPort ? parentPort.postMessage(reply) : process.send?.(reply);
  (parentPort ?? process).on('message', async (request: Request) => send(await answer(tasks, request)));
  send({ kind: 'ready' });
}

async function answer(tasks: Tasks, { task, args }: Request): Promise<Reply> {
  try {
    return { kind: 'answer', value: await tasks[task]?.(...(args as never[])) };
  } catch (error) {
    if (!hasCode(error, 'file-unavailable')) return { kind: 'failed' };
    return { kind: 'unavailable', message: error.message, advice: error.advice };
  }
}
