import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { packagePath } from '../../../src/common/package-path.ts';
import { outputOf, start } from '../../support/cli.ts';
import { test as base } from '../../window/support/fixture.ts';

/** An `albumen` command, and the environment of the shell that it is typed in. */
export interface Installed {
  command: string;
  env: NodeJS.ProcessEnv;
}

/** The environment of a new shell in which `node` is the given one: nothing of npm's or of this checkout. */
export function shellWith(node = process.execPath): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(npm_|NODE$|ELECTRON_OVERRIDE_DIST_PATH$)/.test(name),
  );
  const folders = process.env.PATH.split(delimiter).filter((folder) => !folder.includes('node_modules'));
  return {
    ...Object.fromEntries(inherited),
    PATH: [dirname(node), ...folders].join(delimiter),
    // As on a computer that cannot compile: node-gyp fails at once.
    npm_config_nodedir: '/nonexistent',
  };
}

export const output = (program: string, args: string[], env = shellWith()) =>
  outputOf(start(program, args, env));

/** `npm install` into `prefix`, as a global installation or as a project's dependency. */
export async function npmInstall(prefix: string, args: string[], env = shellWith()): Promise<Installed> {
  await output('npm', ['install', '--prefer-offline', '--loglevel=error', '--prefix', prefix, ...args], env);
  const bin = args.includes('--global') ? 'bin' : 'node_modules/.bin';
  return { command: join(prefix, bin, 'albumen'), env };
}

interface Sources {
  /** A folder outside the checkout that lasts for the whole run. */
  scratch: string;
  tarball: string;
  /** A repository that holds the working tree as it is, committed or not. */
  gitUrl: string;
  /** The tarball, installed globally on this Node. */
  globally: Installed;
}

const ONCE = { scope: 'worker', timeout: 20 * 60_000 } as const;

export const test = base.extend<object, Sources>({
  scratch: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const dir = realpathSync(mkdtempSync(join(tmpdir(), 'albumen install ')));
      await use(dir);
      rmSync(dir, { recursive: true, force: true });
    },
    ONCE,
  ],

  tarball: [
    async ({ scratch }, use) => {
      const name = await output('npm', ['pack', '--silent', '--pack-destination', scratch, packagePath()]);
      await use(join(scratch, name.trim()));
    },
    ONCE,
  ],

  gitUrl: [
    // biome-ignore lint/correctness/noEmptyPattern: as above
    async ({}, use) => {
      // Not in `scratch`: npm does not decode the spaces in a file URL.
      const repository = mkdtempSync(join(tmpdir(), 'albumen-git-'));
      const git = (...args) =>
        output('git', ['--git-dir', repository, '--work-tree', packagePath(), ...args]);
      await output('git', ['init', '--bare', repository]);
      await git('add', '--all');
      await git('-c', 'user.name=test', '-c', 'user.email=test@example.invalid', 'commit', '-m', 'Snapshot');
      await use(`git+${pathToFileURL(repository)}`);
      rmSync(repository, { recursive: true, force: true });
    },
    ONCE,
  ],

  globally: [
    async ({ scratch, tarball }, use) =>
      use(await npmInstall(join(scratch, 'global'), ['--global', tarball])),
    ONCE,
  ],
});
