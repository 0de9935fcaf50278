import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { expect } from '@playwright/test';
import { sha256 } from '../support/files.ts';
import { listen } from '../support/ports.ts';
import { output, test } from './support/installing.ts';
import { expectToRefuse } from './support/using.ts';

/** A mirror on loopback, whose Electron only prints its own path. */
async function startMirror(dir: string) {
  writeFileSync(join(dir, 'electron'), '#!/bin/sh\necho "$0"\n', { mode: 0o755 });
  await output('python3', ['-m', 'zipfile', '-c', join(dir, 'electron.zip'), join(dir, 'electron')]);
  const zip = readFileSync(join(dir, 'electron.zip'));
  const hash = sha256(zip);
  const server = createServer(({ url }, response) => {
    const wanted = url.split('/').at(-2);
    response.end(url.endsWith('.zip') ? zip : `${hash} *electron-${wanted}-linux-${process.arch}.zip\n`);
  });

  const env = {
    ELECTRON_MIRROR: `http://127.0.0.1:${await listen(server)}/`,
    electron_use_remote_checksums: '1',
  };
  return { env, close: () => server.close() };
}

test('where the installation cannot be written, Electron is downloaded to the cache', async ({
  globally,
  place,
}) => {
  const mirror = await startMirror(place.dir);
  const env = {
    ...mirror.env,
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
    HOME: place.dir,
    DISPLAY: process.env.DISPLAY,
  };
  // Root may write anywhere but on a read-only mount.
  const readOnly = ['--mount', 'sh', '-c', 'mount --bind -o ro "$0" "$0" && exec "$1"'];
  const open = () =>
    output('unshare', [...readOnly, dirname(dirname(globally.command)), globally.command], env);

  const electron = await open().finally(mirror.close);
  expect(electron).toContain(join(place.dir, '.cache/albumen/electron-package-'));
  expect(await open()).toBe(electron);
});

test('a wrong ELECTRON_OVERRIDE_DIST_PATH is named', async ({ globally, place }) => {
  const env = { ...globally.env, ELECTRON_OVERRIDE_DIST_PATH: place.dir };
  await expectToRefuse({ ...globally, env }, [], 'Correct or unset ELECTRON_OVERRIDE_DIST_PATH');
});
