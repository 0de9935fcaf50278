import { deepStrictEqual, doesNotMatch, ok } from 'node:assert';
import { type ChildProcess, spawn } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packagePath } from '../../src/common/package-path.ts';
import { assertServed, closeWindowOn, needsService, openWindowOn, throughWindow } from './command-window.ts';
import { freePort } from './ports.ts';

export const BIN = packagePath('bin/albumen.mjs');

export interface Ended {
  code: number | null;
  signal: NodeJS.Signals | null;
  stdout: string;
  stderr: string;
}

/** Starts a program with no input, and collects what it prints. */
export function start(program: string, args: string[], env: NodeJS.ProcessEnv = process.env) {
  const child = spawn(program, args, { env, stdio: ['pipe', 'pipe', 'pipe'] });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  const ended = new Promise<Ended>((resolve, reject) => {
    child.once('error', reject).once('close', (code, signal) => resolve({ code, signal, ...output }));
  });
  return { child: child as ChildProcess, output, ended };
}

/** What it printed, provided it exited with 0. */
export async function outputOf({ ended }: { ended: Promise<Ended> }): Promise<string> {
  const { code, signal, stdout, stderr } = await ended;
  if (code !== 0) throw new Error(`Ended with ${signal ?? code}:\n${stderr}${stdout.slice(0, 2000)}`);
  return stdout;
}

/** Exit 2 with the cause, and no stack trace. */
export function expectRefusal({ code, stdout, stderr }: Ended, cause: string | RegExp) {
  ok(typeof cause === 'string' ? stderr.includes(cause) : cause.test(stderr), `No ${cause} in: ${stderr}`);
  doesNotMatch(stderr, /^\s+at /m);
  deepStrictEqual({ code, stdout }, { code: 2, stdout: '' });
}

export interface CliOptions {
  /** What runs it, in place of this Node. */
  program?: string;
  /** A rig phone's `env`, or another home or library. */
  env?: NodeJS.ProcessEnv;
  /** Given to every command as `--folder`. */
  folder?: string;
  /** Another build's command. */
  bin?: string;
}

export type Cli = Awaited<ReturnType<typeof createCli>>;

/**
 * The built `albumen` command, with a home and a library of its own. Needs `npm run build` first.
 * In the project `through-window`, each command finds a window open on that home, and must go through it.
 */
export async function createCli(options: CliOptions = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'albumen-cli-')));
  const env = {
    ...process.env,
    ALBUMEN_HOME: join(dir, 'home'),
    ALBUMEN_LIBRARY: join(dir, 'library'),
    // Never the adb server, or the phone, of whoever runs the tests.
    ANDROID_ADB_SERVER_PORT: String(await freePort()),
    ANDROID_SERIAL: undefined,
    ALBUMEN_USB: 'off',
    // An open window makes the default library, if no other is named.
    ...(throughWindow && { HOME: dir }),
    ...options.env,
  };
  const program = options.program ?? process.execPath;
  // A test's command ends before optimised code could pay for its compiling, which takes a tenth of its time.
  const flags = options.program ? [] : ['--max-opt=1'];
  const folder = options.folder === undefined ? [] : ['--folder', options.folder];
  const cli = {
    /** For scratch files too. */
    dir,
    env,
    home: env.ALBUMEN_HOME,
    library: env.ALBUMEN_LIBRARY,
    /** The whole command line, for running it inside another program. */
    words: (...args: string[]) => [program, options.bin ?? BIN, ...folder, ...args],
    /** Opens no window: an earlier `run`, `text` or `json` has to. */
    start(...args: string[]) {
      const started = start(program, [...flags, ...cli.words(...args).slice(1)], env);
      if (!throughWindow || !needsService(args)) return started;
      const ended = started.ended.then((ended) => {
        assertServed(cli.home, started.child.pid, ended);
        return ended;
      });
      return { ...started, ended };
    },
    async run(...args: string[]) {
      if (throughWindow && needsService(args)) await openWindowOn(env);
      return cli.start(...args).ended;
    },
    /** Its standard output. Throws unless it exits with 0. */
    text: (...args: string[]) => outputOf({ ended: cli.run(...args) }),
    json: async (...args: string[]) => JSON.parse(await cli.text('--json', ...args)),
    /** Before touching files that a window holds open. The next command opens it again. */
    closeWindow: () => closeWindowOn(cli.home, 'quit'),
    remove: () => rmSync(dir, { recursive: true, force: true, maxRetries: 5 }),
  };
  return cli;
}
