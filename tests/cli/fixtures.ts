import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { type CliOptions, createCli } from '../support/cli.ts';
import { closeWindowOn } from '../support/command-window.ts';
import { CAMERA, type Files, LONG_AGO, sha256, writeAt } from '../support/files.ts';
import { scratch } from '../support/scratch.ts';

export const smallPhoto = (seed, options = {}) => samplePhoto({ seed, width: 320, height: 240, ...options });
export const steps = (plan) => plan.actions.map(({ kind, path }) => `${kind} ${path}`).sort();

/** The command line, removed when the test ends. */
export async function testCli(options?: CliOptions) {
  const cli = await createCli(options);
  onTestFinished(() => closeWindowOn(cli.home, 'kill').then(cli.remove));
  return cli;
}

/** A folder phone whose linked camera album holds `files`, by name. */
export async function linkedFolder(files: Files, env?: NodeJS.ProcessEnv) {
  const folder = scratch();
  const pathOf = (name) => join(folder, CAMERA, name);
  let mtime = LONG_AGO;
  const phone = {
    folder,
    put(name, bytes) {
      mtime += 10;
      writeAt(folder, join(CAMERA, name), bytes, mtime);
    },
    hash: (name) => sha256(readFileSync(pathOf(name))),
    remove: (name) => rmSync(pathOf(name)),
  };
  for (const [name, bytes] of Object.entries(files)) phone.put(name, bytes);
  const cli = await testCli({ folder, env });
  await cli.text('link', CAMERA);
  return { cli, phone };
}

export async function backedUpFolder(files: Files) {
  const linked = await linkedFolder(files);
  await linked.cli.text('apply');
  return linked;
}
