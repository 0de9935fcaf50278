import { existsSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { supplyCondaNode } from '../../scripts/setup/node.mjs';
import { npmInstall, shellWith, test } from './support/installing.ts';
import { expectToRefuse, expectToWork } from './support/using.ts';

test('from a tarball, globally', async ({ globally, rig, place }) => {
  await expectToWork(globally, rig, place);
});

test('from a tarball, into a project, with --ignore-scripts, on Node 20', async ({ tarball, rig, place }) => {
  const args = ['--ignore-scripts', tarball];
  const installed = await npmInstall(join(place.dir, 'project'), args, shellWith(supplyCondaNode(20)));
  await expectToWork(installed, rig, place);
});

test('from a git URL, into a project, on Node 20', async ({ gitUrl, rig, place }) => {
  const installed = await npmInstall(join(place.dir, 'project'), [gitUrl], shellWith(supplyCondaNode(20)));
  await expectToWork(installed, rig, place);
});

test('from a git URL, globally', async ({ gitUrl, rig, place }) => {
  const installed = await npmInstall(join(place.dir, 'global'), ['--global', gitUrl]);
  const folder = join(place.dir, 'global/lib/node_modules/albumen');
  expect(lstatSync(folder).isDirectory()).toBe(true);
  expect(existsSync(join(folder, 'node_modules/electron-vite'))).toBe(false);
  await expectToWork(installed, rig, place);
});

test('from a git URL with --ignore-scripts, it says that it is not built', async ({ gitUrl, place }) => {
  // Node 24's npm 11. Older ones build it whatever the flag says.
  const env = shellWith(supplyCondaNode(24));
  const installed = await npmInstall(join(place.dir, 'project'), ['--ignore-scripts', gitUrl], env);
  await expectToRefuse(installed, [], /not built.*without --ignore-scripts/);
});
