import { spawn } from 'node:child_process';

const FORWARDED = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/**
 * Sends `child` a signal as soon as this process is gone, even by SIGKILL: a shell waits on a pipe that
 * closes with it. On Windows, Node's own job object does the same.
 */
export function tie(child, signal) {
  if (process.platform === 'win32' || child.pid === undefined) return;
  const watcher = spawn('/bin/sh', ['-c', `read -r line || kill -s ${signal} ${child.pid}`], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  watcher.unref();
  watcher.stdin.unref();
  child.once('exit', () => watcher.kill('SIGKILL'));
}

/** Runs a program in this one's place: signals go to it, and neither outlives the other. */
export function run(program, args, env = {}) {
  const child = spawn(program, args, { stdio: 'inherit', env: { ...process.env, ...env } });
  let interrupted = false;
  const forward = (signal) => {
    interrupted = true;
    child.kill(signal);
  };
  for (const signal of FORWARDED) process.on(signal, forward);
  tie(child, 'KILL');
  return new Promise((resolve, reject) => {
    child.once('error', reject);
    child.once('exit', (code, signal) => {
      for (const forwarded of FORWARDED) process.off(forwarded, forward);
      resolve({ code, signal, interrupted });
    });
  });
}

/** Ends this process the way a program that `run` ran ended. */
export function endAs({ code, signal }) {
  if (signal) process.kill(process.pid, signal);
  process.exit(code ?? 1);
}
