import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { expectRefusal } from '../support/cli.ts';
import { CAMERA, sha256 } from '../support/files.ts';
import { startServeProcess } from '../support/server-process.ts';
import { linkedFolder, testCli } from './fixtures.ts';

const original = await samplePhoto({ seed: 1, width: 1200, height: 900 });

/** A preview on the phone, and its original in a library that the settings choose. */
async function offloaded() {
  const { cli, phone } = await linkedFolder({ 'a.jpg': original }, { ALBUMEN_LIBRARY: undefined });
  const first = join(cli.dir, 'first');
  await cli.text('settings', 'library', first);
  await cli.text('settings', 'previewEdge', '640');
  await cli.text('offload', CAMERA);
  expect(phone.hash('a.jpg')).not.toBe(sha256(original));
  return { cli, phone, first };
}

/** Runs `albumen serve` on loopback, with one device. */
async function served(role = 'owner') {
  const admin = await testCli();
  admin.env.ALBUMEN_DATA = join(admin.dir, 'data');
  await admin.text('server', 'user', 'add', 'owner');
  await admin.text('server', 'member', 'set', 'owner', role);
  const { token } = await admin.json('server', 'token', 'add', 'owner', 'laptop');
  const { url, stop } = await startServeProcess(admin.env);
  onTestFinished(async () => void (await stop()));
  return { url, token, stop };
}

test('changing to a server gives the warnings of the connection test', async () => {
  const { url, token } = await served('viewer');
  const cli = await testCli();
  Object.assign(cli.env, { ALBUMEN_LIBRARY: undefined, ALBUMEN_TOKEN: token });
  expect(await cli.run('settings', 'library', url)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('Warning: A viewer can look at photos'),
  });
});

test('changing to a server takes the originals of previews along, and saves the token', async () => {
  const { cli, phone } = await offloaded();
  const { url, token, stop } = await served();
  cli.env.ALBUMEN_TOKEN = 'wrong';
  expectRefusal(await cli.run('settings', 'library', url), /token/i);

  cli.env.ALBUMEN_TOKEN = token;
  expect(await cli.run('settings', 'library', url)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('Copied 1 original'),
  });
  cli.env.ALBUMEN_TOKEN = undefined;
  await cli.text('restore', CAMERA);
  expect(phone.hash('a.jpg')).toBe(sha256(original));

  const other = await linkedFolder({ 'b.jpg': 'b' }, { ALBUMEN_LIBRARY: url, ALBUMEN_TOKEN: token });
  await other.cli.text('apply');
  expect(await cli.json('library')).toMatchObject({ location: url, photos: 2 });

  await stop();
  expectRefusal(await cli.run('photos'), url);
}, 300_000);

test('a change of library that would strand a preview is refused, unless it is to be left behind', async () => {
  const { cli, first } = await offloaded();
  const second = join(cli.dir, 'second');
  renameSync(first, join(cli.dir, 'unmounted'));

  expectRefusal(await cli.run('settings', 'library', second), /Camera\/a\.jpg.*--leave-behind/s);
  expect(await cli.json('settings', 'library')).toEqual({ library: first });
  expect(await cli.json('settings', 'library', second, '--leave-behind')).toEqual({ library: second });
});
