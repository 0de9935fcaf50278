import { execFileSync } from 'node:child_process';
import { readFileSync, statfsSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, type TestContext, test } from 'vitest';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { albumsOf, originalsOf, writeInPlace } from '../library/disk.ts';
import { folderSite, serve } from '../server/stage.ts';
import { expectRefusal } from '../support/cli.ts';
import { CAMERA, sha256 } from '../support/files.ts';
import { mountDisk, scratch } from '../support/scratch.ts';
import { linkedFolder, smallPhoto, testCli } from './fixtures.ts';

const original = await samplePhoto({ seed: 1, takenAt: '2020-01-02T03:04:05' });
const [second, third] = await Promise.all([smallPhoto(2), smallPhoto(3)]);

/** Three photos, backed up to a disk that has hard links and no clones. */
async function backedUp(context: TestContext, where = 'in a folder') {
  const site = await folderSite();
  const folder = site.env.ALBUMEN_DATA;
  mountDisk(context, folder, 128);
  const stage = where === 'on a server' ? await serve(site) : undefined;
  const home = scratch();
  writeFileSync(join(home, 'settings.json'), '{"previewEdge": 640}');
  const env = {
    ALBUMEN_HOME: home,
    ALBUMEN_LIBRARY: stage?.url ?? folder,
    ALBUMEN_TOKEN: stage?.owner.token,
  };
  const { cli, phone } = await linkedFolder({ 'a.jpg': original, 'b.jpg': second, 'c.jpg': third }, env);
  await cli.text('apply');
  const shown = (name: string) => join(folder, 'Albums/Camera', name);
  await expect.poll(() => Object.keys(albumsOf(folder))).toHaveLength(3);
  return { cli, phone, folder, shown };
}

test.for(['in a folder', 'on a server'])(
  'a save into Albums harms no original that was freed or deleted on the phone, %s',
  async (where, context) => {
    const { cli, phone, folder, shown } = await backedUp(context, where);
    const review = await cli.text('offload', `${CAMERA}/a.jpg`, '--dry-run');
    await cli.text('offload', `${CAMERA}/a.jpg`);
    writeInPlace(shown('a.jpg'), 'reworked');
    await cli.text('restore', CAMERA);
    expect(phone.hash('a.jpg')).toBe(sha256(original));
    expect(review).toMatch(/takes up to [\d.]+ [kM]B in the library/);

    phone.remove('b.jpg');
    await cli.text('apply');
    await expect.poll(() => statSync(shown('b.jpg')).nlink).toBe(1);
    writeInPlace(shown('b.jpg'), 'reworked');
    const stored = originalsOf(folder).map((path) => sha256(readFileSync(path)));
    expect(stored.sort()).toEqual([original, second, third].map((bytes) => sha256(bytes)).sort());
    expect(statSync(shown('c.jpg')).nlink).toBe(2);
  },
);

test('with no room for the copy the original stays on the phone, until the setting is changed', async (context) => {
  const { cli, phone, folder } = await backedUp(context);
  const { bavail, blocks, bsize } = statfsSync(folder);
  writeFileSync(join(folder, 'filler'), Buffer.alloc((bavail - Math.floor(blocks / 20)) * bsize));
  const refused = await cli.run('offload', `${CAMERA}/a.jpg`);
  expect(refused.code).toBe(1);
  expect(refused.stderr).toMatch(/Warning: Not all of this space.*albumsFolder.*original stays where it is/s);
  expect(phone.hash('a.jpg')).toBe(sha256(original));

  expectRefusal(await cli.run('settings', 'albumsFolder', 'maybe'), 'protected, links, off');
  expect(await cli.run('settings', 'albumsFolder', 'links')).toMatchObject({
    stdout: expect.stringMatching(/albumsFolder\s+links/),
    stderr: expect.stringContaining('destroys the original'),
  });
  await cli.text('offload', `${CAMERA}/a.jpg`);
  expect(phone.hash('a.jpg')).not.toBe(sha256(original));
  expect(await cli.json('settings', 'albumsFolder', 'off')).toEqual({ albumsFolder: 'off' });
  expect(albumsOf(folder)).toEqual({});
});

test('a rating by exiftool and a crop become versions, reach a second copy and a mirror, and are reverted', async () => {
  const [home, folder, copy] = [scratch(), join(scratch(), 'library'), join(scratch(), 'copy')];
  const env = { ALBUMEN_HOME: home, ALBUMEN_LIBRARY: folder };
  const large = await samplePhoto({ seed: 4, width: 1200, height: 900 });
  const { cli, phone } = await linkedFolder({ 'a.jpg': second, 'b.jpg': large }, env);
  await cli.text('link', CAMERA, '--mode', 'mirror');
  await cli.text('apply');
  await cli.text('copies', 'add', copy);
  const [a, b] = ['a.jpg', 'b.jpg'].map((name) => join(folder, 'Albums/Camera', name));
  execFileSync('exiftool', ['-P', '-Rating=5', a]);
  writeInPlace(
    b,
    await sharp(large)
      .extract({ left: 100, top: 75, width: 1000, height: 750 })
      .jpeg({ quality: 90 })
      .toBuffer(),
  );
  const edits = [a, b].map((path) => sha256(readFileSync(path)));

  const waiting = await cli.json('apply');
  expect(waiting.awaitingApproval).toMatchObject([
    { kind: 'replace', path: 'Albums/Camera/a.jpg', stored: true },
    { kind: 'replace', path: 'Albums/Camera/b.jpg', stored: true },
  ]);
  expect((await cli.run('export', scratch())).stderr).toMatch(/not current yet.*Camera.a\.jpg/s);
  const unplugged = await testCli({ env });
  const approved = await unplugged.json('apply', '--approve', 'replace');
  expect(Object.keys(approved).sort()).toEqual(Object.keys(waiting).sort());
  expect(approved).toMatchObject({ state: 'finished', awaitingApproval: [] });

  await cli.text('apply');
  await cli.text('copies', 'update');
  const inCopy = () =>
    ['a.jpg', 'b.jpg'].map((name) => sha256(readFileSync(join(copy, 'Albums/Camera', name))));
  expect([phone.hash('a.jpg'), phone.hash('b.jpg')]).toEqual(edits);
  expect(inCopy()).toEqual(edits);

  for (const { id } of await cli.json('photos'))
    await cli.text('revert', (await cli.json('versions', id))[0].id);
  await cli.text('apply');
  const originals = [sha256(second), sha256(large)];
  expect([phone.hash('a.jpg'), phone.hash('b.jpg')]).toEqual(originals);
  expect([a, b].map((path) => sha256(readFileSync(path)))).toEqual(originals);
});
