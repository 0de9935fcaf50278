import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { expectRefusal } from '../support/cli.ts';
import { CAMERA, sha256 } from '../support/files.ts';
import { backedUpFolder, linkedFolder, smallPhoto, steps, testCli } from './fixtures.ts';

test('a folder is listed, planned, backed up, verified and exported', async () => {
  const photo = await smallPhoto(1, { takenAt: '2023-10-06T19:25:15+02:00' });
  const { cli, phone } = await linkedFolder({ 'a.jpg': photo });

  expect(await cli.json('phones')).toMatchObject([{ id: `folder:${phone.folder}`, state: 'ready' }]);
  expect(await cli.json('albums')).toMatchObject([
    { path: CAMERA, count: 1, size: photo.length, mode: 'backup' },
  ]);
  expect(await cli.json('plan')).toEqual({
    actions: [
      {
        kind: 'upload',
        path: `${CAMERA}/a.jpg`,
        reason: expect.any(String),
        because: { code: 'new' },
        needsApproval: false,
        id: expect.any(String),
        album: CAMERA,
        size: photo.length,
      },
    ],
    warnings: [],
    left: [],
  });
  expect(await cli.json('photos')).toEqual([]);

  const run = await cli.json('apply');
  expect(run).toMatchObject({ state: 'finished', total: 1, outcomes: { copied: { count: 1 } }, failed: [] });
  expect(await cli.json('photos')).toMatchObject([
    {
      id: expect.any(String),
      album: 'Camera',
      name: 'a.jpg',
      sha256: sha256(photo),
      takenAt: '2023-10-06T19:25:15',
    },
  ]);
  expect(await cli.text('plan')).toBe('Nothing to do.\n');
  expect(await cli.json('activity')).toMatchObject([{ id: run.id }]);
  expect(await cli.text('activity', run.id)).toMatch(/Finished: 1 action\n\s+1\s+copied/);
  expect(await cli.json('verify')).toEqual({ checked: 1, size: photo.length, damaged: [] });

  const out = join(cli.dir, 'export');
  expect(await cli.json('export', out)).toMatchObject({ exported: 1, failed: [] });
  expect(sha256(readFileSync(join(out, 'Camera/a.jpg')))).toBe(sha256(photo));
});

test('--json and --folder work after the command too', async () => {
  const { cli: first, phone } = await linkedFolder({ 'a.jpg': 'a' });
  const cli = await testCli({ env: first.env });
  expect(JSON.parse(await cli.text('plan', '--folder', phone.folder, '--json')).actions).toHaveLength(1);
  expect(JSON.parse(await cli.text('trash', 'list', '--folder', phone.folder, '--json'))).toEqual([]);
});

test('linking again changes only the options given, and unlinking ends the planning', async () => {
  const { cli } = await linkedFolder({ 'a.jpg': 'a' });
  const rules = { mode: 'move', libraryAlbum: 'Family', offloads: 'videos', keepFavourites: false };
  await cli.text(
    'link',
    `./${CAMERA}/`,
    '--mode',
    'move',
    '--as',
    'Family',
    '--only',
    'videos',
    '--no-keep-favourites',
  );
  expect(await cli.json('link', CAMERA, '--keep-days', '7')).toMatchObject({
    ...rules,
    path: CAMERA,
    keepDays: 7,
  });

  await cli.text('unlink', CAMERA);
  const { stdout, stderr } = await cli.run('plan', '--json');
  expect(JSON.parse(stdout).actions).toEqual([]);
  expect(stderr).toContain('albumen link');
});

test('linking a folder of albums says that they are not included', async () => {
  const { cli, phone } = await linkedFolder({ 'a.jpg': 'a' });
  phone.put('../Trips/b.jpg', 'b');
  expect((await cli.run('link', 'DCIM')).stderr).toMatch(/subfolders.*:\n {2}DCIM\/Trips\n$/);
});

test('a library photo is sent to a new folder on the phone', async () => {
  const { cli, phone } = await backedUpFolder({ 'a.jpg': 'a' });
  const [{ id }] = await cli.json('photos');
  await cli.text('send', 'DCIM/Chosen', id);
  expect(phone.hash('../Chosen/a.jpg')).toBe(sha256('a'));
});

test('paths narrow a plan and an apply to albums or files', async () => {
  const { cli, phone } = await linkedFolder({ 'a.jpg': 'a', 'b.jpg': 'bb' });
  phone.put('../Trips/c.jpg', 'ccc');
  await cli.text('link', 'DCIM/Trips');

  expect(steps(await cli.json('plan', 'DCIM/Trips'))).toEqual(['upload DCIM/Trips/c.jpg']);
  expectRefusal(await cli.run('apply', `${CAMERA}/typo.jpg`), 'typo.jpg');
  await cli.text('apply', `${CAMERA}/a.jpg`);
  expect(steps(await cli.json('plan', 'DCIM'))).toEqual([
    `upload ${CAMERA}/b.jpg`,
    'upload DCIM/Trips/c.jpg',
  ]);
});

test('a mass disappearance offers nothing for the trash until it is confirmed', async () => {
  const { cli, phone } = await backedUpFolder({ 'a.jpg': 'a', 'b.jpg': 'bb' });
  phone.remove('a.jpg');
  phone.remove('b.jpg');

  const held = await cli.run('apply', '--approve', 'trash', '--json');
  expect(JSON.parse(held.stdout)).toMatchObject({ total: 0, warnings: [{ kind: 'mass-disappearance' }] });
  expect(held.stderr).toContain('--confirm-missing');

  await cli.text('apply', '--confirm-missing', CAMERA, '--approve', 'trash');
  expect(await cli.json('trash', 'list')).toHaveLength(2);
});

test('a setting is kept, and new links start from it', async () => {
  const { cli, phone } = await linkedFolder({ 'a.jpg': 'a' });
  phone.put('../Trips/b.jpg', 'b');
  expect(await cli.json('settings', 'keepDays', '5')).toEqual({ keepDays: 5 });
  expect(await cli.text('settings')).toMatch(/^library\s+not set\n.*^keepDays\s+5$/ms);
  expect(await cli.json('link', 'DCIM/Trips')).toMatchObject({ keepDays: 5 });
});
