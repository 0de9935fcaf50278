import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from '@playwright/test';
import { supplyElectron } from '../../scripts/setup/electron.mjs';
import { supplyCondaNode } from '../../scripts/setup/node.mjs';
import { packagePath } from '../../src/common/package-path.ts';
import { shellWith, test } from './support/installing.ts';
import { expectToRefuse, expectToWork } from './support/using.ts';

const adviceFor = (major) => `needs Node.js 22.18 or later, and this is v${major}.`;

test('on Node 22 it works by itself', async ({ globally, rig, place }) => {
  await expectToWork({ ...globally, env: shellWith(supplyCondaNode('22.19')) }, rig, place);
});

test('on Node 20 with no newer one to be had, it works on the Node inside Electron', async ({
  globally,
  rig,
  place,
}) => {
  const env = {
    DISPLAY: process.env.DISPLAY,
    PATH: `${dirname(supplyCondaNode(20))}:/usr/bin:/bin`,
    HOME: place.dir,
    ELECTRON_OVERRIDE_DIST_PATH: dirname(supplyElectron()),
  };
  await expectToWork({ ...globally, env }, rig, place);
  expect(existsSync(join(place.dir, '.cache/albumen'))).toBe(false);
});

test('on Node 18 it finds a newer one, and works', async ({ globally, rig, place }) => {
  await expectToWork({ ...globally, env: shellWith(supplyCondaNode(18)) }, rig, place);
});

test('on Node 18 with no way to a newer one, it says what to install', async ({ globally, place }) => {
  const env = { PATH: dirname(supplyCondaNode(18)), XDG_CACHE_HOME: place.dir };
  for (const args of [[], ['photos']]) await expectToRefuse({ ...globally, env }, args, adviceFor(18));
});

test('on Node 18 the build says what to install', async () => {
  const node = { command: supplyCondaNode(18), env: shellWith() };
  await expectToRefuse(node, [packagePath('scripts/prepare.mjs')], adviceFor(18));
});

for (const major of [10, 12, 16]) {
  test(`on Node ${major} it says what to install`, async ({ globally }) => {
    const env = shellWith(supplyCondaNode(major));
    for (const args of [[], ['photos']]) await expectToRefuse({ ...globally, env }, args, adviceFor(major));
  });
}
