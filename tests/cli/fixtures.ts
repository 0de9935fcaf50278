import { createHash } from 'node:crypto';
import {
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { type CliOptions, createCli, type Ended } from '../support/cli.ts';

export const CAMERA = 'DCIM/Camera';
export const LONG_AGO = 1_600_000_000;

export const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
export const smallPhoto = (seed, options = {}) => samplePhoto({ seed, width: 320, height: 240, ...options });
export const steps = (plan) => plan.actions.map(({ kind, path }) => `${kind} ${path}`).sort();

export function scratchFolder() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'albumen-scratch-')));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

/** The command line, removed when the test ends. */
export async function testCli(options?: CliOptions) {
  const cli = await createCli(options);
  onTestFinished(cli.remove);
  return cli;
}

/** A folder phone whose linked camera album holds `files`, by name. */
export async function linkedFolder(files: Record<string, Uint8Array | string>, env?: NodeJS.ProcessEnv) {
  const folder = scratchFolder();
  const pathOf = (name) => join(folder, CAMERA, name);
  let mtime = LONG_AGO;
  const phone = {
    folder,
    put(name, bytes) {
      mkdirSync(dirname(pathOf(name)), { recursive: true });
      writeFileSync(pathOf(name), bytes);
      mtime += 10;
      utimesSync(pathOf(name), mtime, mtime);
    },
    hash: (name) => sha256(readFileSync(pathOf(name))),
    remove: (name) => rmSync(pathOf(name)),
  };
  for (const [name, bytes] of Object.entries(files)) phone.put(name, bytes);
  const cli = await testCli({ folder, env });
  await cli.text('link', CAMERA);
  return { cli, phone };
}

export async function backedUpFolder(files: Record<string, Uint8Array | string>) {
  const linked = await linkedFolder(files);
  await linked.cli.text('apply');
  return linked;
}

export function expectRefusal({ code, stdout, stderr }: Ended, cause: string | RegExp) {
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
  expect(stderr).toMatch(cause);
  expect(stderr).not.toMatch(/^\s+at /m);
}
