import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { expectRefusal } from '../support/cli.ts';
import { CAMERA, LONG_AGO, writeAt } from '../support/files.ts';
import { backedUpFolder } from './fixtures.ts';

test('plan and apply tell of a hidden folder and a misnamed file until they are left out', async () => {
  const { cli, phone } = await backedUpFolder({ 'a.jpg': 'a' });
  for (const name of ['.nomedia', 'b.jpg']) writeAt(phone.folder, `Chat/Sent/${name}`, 'sent', LONG_AGO);
  writeFileSync(Buffer.from(join(phone.folder, 'caf\xe9.jpg'), 'latin1'), 'misnamed');
  for (const command of ['plan', 'apply']) {
    const { code, stdout, stderr } = await cli.run(command);
    expect([code, stdout]).toEqual([0, expect.stringContaining('not everything is backed up')]);
    expect(stderr).toMatch(/Not backed up: 2 files.*Chat\/Sent/);
  }
  expect(await cli.json('exclusions', 'pending')).toMatchObject([
    { kind: 'hidden', path: 'Chat/Sent', count: 1 },
    { kind: 'unreadable', path: 'caf\ufffd.jpg' },
  ]);
  expectRefusal(await cli.run('exclusions', 'add', 'Chat'), 'only in its subfolders');
  await cli.text('exclusions', 'add', 'Chat', 'caf\ufffd.jpg', '--subfolders');
  expect(await cli.run('plan')).toMatchObject({ stdout: 'Nothing to do.\n', stderr: '' });
  await cli.text('exclusions', 'remove', 'Chat');
  expect(await cli.json('exclusions', 'list')).toMatchObject([{ kind: 'file' }]);
});

test('a last copy is given up by name, its restore then fails, and its phone is forgotten unplugged', async () => {
  const [a, b] = await Promise.all([1, 2].map((seed) => samplePhoto({ seed })));
  const { cli, phone } = await backedUpFolder({ 'a.jpg': a, 'b.jpg': b });
  await cli.text('settings', 'previewEdge', '640');
  await cli.text('offload', CAMERA);
  const photos = await cli.json('photos');
  await cli.text('trash', 'put', photos[0].id);
  const emptied = await cli.run('trash', 'empty', '--include-last-copies');
  expect(emptied.stderr).toMatch(/will be lost.*\n.*Camera\/a\.jpg/);
  expect(emptied.stdout).toContain('Deleted 1 version');

  const restore = await cli.run('restore', `${CAMERA}/a.jpg`);
  expect(restore).toMatchObject({ code: 1, stdout: expect.stringMatching(/Failed to restore:\n.*a\.jpg/) });
  expect(restore.stdout).not.toContain('Kept as originals');

  await cli.text('trash', 'put', photos[1].id);
  rmSync(phone.folder, { recursive: true });
  const [{ id }] = await cli.json('phones', 'known');
  expect(await cli.run('phones', 'forget', id)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('b.jpg'),
  });
  expect(await cli.json('trash', 'list')).toMatchObject([{ lastCopy: false }]);
});

test('everything is linked but for a glob, and a subfolder is freed by name', async () => {
  const { cli, phone } = await backedUpFolder({ 'a.jpg': 'a' });
  for (const path of ['Chat/Sent/.nomedia', 'Chat/Sent/b.jpg', 'Chat/Stickers/c.jpg'])
    writeAt(phone.folder, path, path, LONG_AGO);
  writeAt(phone.folder, 'Trips/2015/d.jpg', await samplePhoto({ seed: 1 }), LONG_AGO);
  expectRefusal(await cli.run('link', 'Chat', '--everything'), 'Name one folder');
  const linked = await cli.text('link', '--everything', '--exclude', 'stickers', '--as', 'Mine');
  expect(linked).toContain('It covers 2 folders now:\n  Chat/Sent: backup to "Mine/Chat/Sent"');
  expect(await cli.text('exclusions', 'list')).toMatch(/stickers +Names that match/);
  expect(await cli.text('plan')).toMatch(/^Back up: 2 files/);
  await cli.text('apply');
  expect(await cli.json('status')).toMatchObject({ safe: true });

  await cli.text('offload', 'Trips');
  await cli.text('restore', 'Trips');
  expect(await cli.run('link', 'Trips', '--subfolders', '--mode', 'move')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Trips/2015: move to "Mine/Trips/2015"'),
    stderr: expect.stringContaining('1 original that you brought back'),
  });
  expect(await cli.text('unlink', 'Trips')).toContain('The link of the whole phone still covers it.');
});
