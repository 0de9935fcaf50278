import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startServeProcess } from '../support/server-process.ts';
import { linkedFolder, smallPhoto, testCli } from './fixtures.ts';

test('a sidecar goes through a server to a second copy and its rebuild, unseen by released clients', async () => {
  const admin = await testCli();
  admin.env.ALBUMEN_DATA = join(admin.dir, 'data');
  await admin.text('server', 'user', 'add', 'owner');
  await admin.text('server', 'member', 'set', 'owner', 'owner');
  const { token } = await admin.json('server', 'token', 'add', 'owner', 'laptop');
  const { url, stop } = await startServeProcess(admin.env);
  onTestFinished(async () => void (await stop()));
  const files = { 'a.jpg': await smallPhoto(1), 'a.xmp': 'first' };
  const { cli, phone } = await linkedFolder(files, { ALBUMEN_LIBRARY: url, ALBUMEN_TOKEN: token });
  await cli.text('apply');
  phone.put('a.xmp', 'second');
  await cli.text('apply');
  const feed = await fetch(`${url}/api/changes`, { headers: { authorization: `Bearer ${token}` } });
  expect((await feed.json()).photos.map(({ name }) => name)).toEqual(['a.jpg']);

  const heir = await testCli();
  await cli.text('copies', 'add', heir.library);
  await cli.text('copies', 'update');
  await cli.closeWindow();
  rmSync(join(heir.library, '.albumen/library.db'));
  expect(await heir.json('library', 'rebuild')).toMatchObject({ photos: 1 });
  expect(await heir.json('export', join(heir.dir, 'out'))).toMatchObject({ exported: 1, sidecars: 1 });
  expect(readFileSync(join(heir.dir, 'out/Camera/a.xmp'), 'utf8')).toBe('second');
});
