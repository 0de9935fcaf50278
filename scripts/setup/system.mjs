import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'albumen');
export const isRoot = process.getuid?.() === 0;

/** Something that cannot be supplied here. The message says what to install. */
export class Missing extends Error {}

/** Ends the process with the advice when `task` finds something missing. */
export async function orExplain(task) {
  try {
    await task();
  } catch (error) {
    if (!(error instanceof Missing)) throw error;
    console.error(error.message);
    process.exit(2);
  }
}

export function isDebian12() {
  return existsSync('/etc/debian_version') && readFileSync('/etc/debian_version', 'utf8').startsWith('12.');
}

export function onPath(program) {
  const file = process.platform === 'win32' ? `${program}.exe` : program;
  return (process.env.PATH ?? '').split(delimiter).some((dir) => existsSync(join(dir, file)));
}

/** Runs an installer. Its output is shown only if it fails, and never on standard output. */
export function install(program, args, env = {}) {
  const result = spawnSync(program, args, {
    encoding: 'utf8',
    env: { ...process.env, ...env },
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  if (result.status === 0) return result.stdout;
  const output = result.error?.message ?? result.stdout + result.stderr;
  throw new Missing(`${output.trim()}\nThis failed: ${program} ${args.join(' ')}`);
}

/** Makes the folder `env` a new installation of these conda-forge packages, and returns it. */
export function installFromConda(env, ...packages) {
  install('micromamba', ['create', '-y', '-q', '-p', env, '-c', 'conda-forge', ...packages]);
  return env;
}

/**
 * Fills a new folder and links the path that `fill` returns as `target`. The link appears last, so an
 * interrupted or a simultaneous set-up never leaves half an installation in use.
 */
export function publish(target, fill) {
  mkdirSync(cache, { recursive: true });
  const work = mkdtempSync(`${target}.`);
  try {
    const filled = fill(join(work, 'env'));
    if (!existsSync(target)) rmSync(target, { force: true });
    symlinkSync(filled, target, 'junction');
  } catch (error) {
    rmSync(work, { recursive: true, force: true });
    if (error.code !== 'EEXIST') throw error;
  }
}

/** Installs Debian packages when root on a system that has them; otherwise says what to run. */
export function supplyPackages(purpose, { apt, brew, winget }) {
  if (isRoot && onPath('apt-get')) {
    console.error(`Installing ${apt.join(', ')} ${purpose}…`);
    install('apt-get', ['update', '-qq']);
    install('apt-get', ['install', '-y', '-qq', '--no-install-recommends', ...apt], {
      DEBIAN_FRONTEND: 'noninteractive',
    });
    return;
  }
  const command =
    { darwin: `brew install ${brew}`, win32: `winget install ${winget}` }[process.platform] ??
    `sudo apt-get install ${apt.join(' ')}  (or your distribution's equivalent)`;
  throw new Missing(`Something is missing ${purpose}. Install it with:\n  ${command}`);
}
