import { ok } from 'node:assert';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { packagePath } from '../../src/common/package-path.ts';
import { socketFileIn } from '../../src/main/ipc/socket/address.ts';
import { logFileIn } from '../../src/main/service/home/folder.ts';
import { pathWithIdleAdb } from '../window/support/idle-adb.ts';

/** Set in the Vitest project that runs tests/cli a second time, with a window open on each home. */
export const throughWindow = process.env.ALBUMEN_TEST_THROUGH_WINDOW === '1';

/** Defines tests that cannot apply through a window, for the reason given. */
export function onlyWithoutWindow(_reason: string, define: () => void) {
  if (!throughWindow) define();
}

const FLAGS = [
  // These keep it out of this computer's keychain.
  '--password-store=basic',
  '--use-mock-keychain',
  // These save processes, and so time. Chromium's sandbox does not start as root.
  '--no-sandbox',
  '--no-zygote',
  '--disable-gpu',
  '--in-process-gpu',
];

export type CommandWindow = Awaited<ReturnType<typeof startWindow>>;

/** The built app in a real Electron, with no debugger attached. Resolves once it listens for commands. */
export async function startWindow(env: NodeJS.ProcessEnv) {
  const socket = socketFileIn(env.ALBUMEN_HOME);
  const changedAt = () => statSync(socket, { throwIfNoEntry: false })?.ctimeMs;
  const stale = changedAt();
  const bin = mkdtempSync(join(tmpdir(), 'albumen-window-'));
  const child = spawn(createRequire(import.meta.url)('electron'), [packagePath(), ...FLAGS], {
    env: { ...env, PATH: pathWithIdleAdb(bin), ELECTRON_RUN_AS_NODE: undefined },
    cwd: bin,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let stderr = '';
  child.stderr.on('data', (text) => {
    stderr += text;
  });
  const exited = once(child, 'exit').then(() => rmSync(bin, { recursive: true, force: true }));
  const stop = (signal: NodeJS.Signals) => {
    child.kill(signal);
    return exited;
  };
  for (const deadline = Date.now() + 60_000; [undefined, stale].includes(changedAt()); await setTimeout(20)) {
    if (child.exitCode === null && child.signalCode === null && Date.now() < deadline) continue;
    await stop('SIGKILL');
    throw new Error(`The window did not listen:\n${stderr}`);
  }
  return { quit: () => stop('SIGTERM'), kill: () => stop('SIGKILL') };
}

/** Whether the window's log says that it took on the command that ran as this process. */
export function wasServed(home: string, pid: number) {
  return readFileSync(logFileIn(home), 'utf8').includes(`Serving a command, process ${pid}.`);
}

const windows = new Map<string, { env: string; window: Promise<CommandWindow> }>();

/** Has a window open on the home, with this very environment. */
export async function openWindowOn(env: NodeJS.ProcessEnv) {
  const [home, wanted] = [env.ALBUMEN_HOME, JSON.stringify(env)];
  if (windows.get(home)?.env !== wanted) {
    const window = closeWindowOn(home, 'quit').then(() => startWindow(env));
    windows.set(home, { env: wanted, window });
  }
  await windows.get(home).window;
}

export async function closeWindowOn(home: string, how: 'quit' | 'kill') {
  const open = windows.get(home);
  windows.delete(home);
  await (await open?.window)?.[how]();
}

/** All but `serve`, `server …` and what only prints help or the version. */
export function needsService(args: string[]) {
  return !args.some((word) => ['serve', 'server', '--help', '--version'].includes(word));
}

/** Only a command line that cannot be parsed may end without having reached the window. */
export function assertServed(
  home: string,
  pid: number,
  { code, stderr }: { code: number | null; stderr: string },
) {
  const unparsed = code === 2 && /Add --help|Usage:|two different answers|is not a path/.test(stderr);
  ok(unparsed || wasServed(home, pid), `The command did not go through the window:\n${stderr}`);
}
