import { once } from 'node:events';
import { BIN, start } from './cli.ts';

/** The built `albumen serve`, on a free port of loopback. Resolves once it is listening. */
export function startServeProcess(env: NodeJS.ProcessEnv, ...flags: string[]) {
  return startServeProcessOf(BIN, env, ...flags);
}

/** The same, for any build's command. */
export async function startServeProcessOf(bin: string, env: NodeJS.ProcessEnv, ...flags: string[]) {
  const running = start(process.execPath, [bin, '--json', 'serve', '--port', '0', ...flags], {
    ...process.env,
    ...env,
  });
  const early = running.ended.then(({ stderr }) => Promise.reject(new Error(`The server ended: ${stderr}`)));
  await Promise.race([once(running.child.stdout, 'data'), early]);
  return {
    ...running,
    url: JSON.parse(running.output.stdout).url as string,
    stop(signal: NodeJS.Signals = 'SIGTERM') {
      running.child.kill(signal);
      return running.ended;
    },
  };
}
