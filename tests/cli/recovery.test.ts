import { cpSync, existsSync, readdirSync, rmSync, statfsSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { expectRefusal } from '../support/cli.ts';
import { CAMERA, hashesIn, sha256 } from '../support/files.ts';
import { mountDisk, scratch } from '../support/scratch.ts';
import { linkedFolder, smallPhoto, testCli } from './fixtures.ts';

const original = await samplePhoto({ seed: 1, takenAt: '2020-01-02T03:04:05' });
const unwanted = await smallPhoto(2, { takenAt: '2021-02-03T04:05:06' });

/** A library with one photo that the phone has only a preview of, and one in the trash. */
async function withFreedPhoto(env?: NodeJS.ProcessEnv, beforeBackup?: (database: string) => void) {
  const { cli, phone } = await linkedFolder({ 'a.jpg': original, 'b.jpg': unwanted }, env);
  const inside = (name: string) => join(cli.library, '.albumen', name);
  await cli.text('settings', 'previewEdge', '640');
  await cli.text('library');
  if (beforeBackup) await cli.closeWindow();
  beforeBackup?.(inside('library.db'));
  await cli.text('apply');
  await cli.text('offload', `${CAMERA}/a.jpg`);
  expect(phone.hash('a.jpg')).not.toBe(sha256(original));
  await cli.text('trash', 'put', (await cli.json('photos')).find(({ name }) => name === 'b.jpg').id);
  return {
    cli,
    inside,
    listings: () => Promise.all([cli.json('photos'), cli.json('trash', 'list')]),
    async expectRestore() {
      await cli.text('restore', CAMERA);
      expect(phone.hash('a.jpg')).toBe(sha256(original));
    },
  };
}

test('an older database put back catches up by itself, and days later the original is restored', async () => {
  const saved = join(scratch(), 'saved.db');
  const { cli, inside, listings, expectRestore } = await withFreedPhoto({}, (file) => cpSync(file, saved));
  const before = await listings();
  await cli.closeWindow();
  cpSync(saved, inside('library.db'));
  const later = 'const now = Date.now; Date.now = () => now() + 3 * 86_400_000;';
  Object.assign(cli.env, { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(later)}` });
  await cli.text('apply');
  expect(await listings()).toEqual(before);
  await expectRestore();
});

describe('a zeroed database', () => {
  const zero = (file: string) => writeFileSync(file, Buffer.alloc(statSync(file).size));

  test('is refused with the way forward, and rebuilt with the old file kept', async () => {
    const { cli, inside, listings, expectRestore } = await withFreedPhoto();
    const before = await listings();
    await cli.closeWindow();
    zero(inside('library.db'));
    const refusal = await cli.run('photos');
    expectRefusal(refusal, 'has a damaged database. Run "albumen library rebuild"');
    expect(refusal.stderr).not.toContain('--accept');

    expect(await cli.text('library', 'rebuild')).toBe('The database was rebuilt: the library has 1 photo.\n');
    expect(await listings()).toEqual(before);
    expect(readdirSync(inside('')).filter((name) => /^library\.db\.damaged-\d+$/.test(name))).toHaveLength(1);
    expect(await cli.json('library', 'rebuild')).toEqual({
      replaced: false,
      photos: 1,
      named: 0,
      unnamed: 0,
      failed: [],
    });
    await expectRestore();
  });

  test('with no log gives back every stored file, under its name where Albums had one', async () => {
    const { cli, inside, expectRestore } = await withFreedPhoto();
    const [{ id, takenAt }] = await cli.json('photos');
    await cli.closeWindow();
    zero(inside('library.db'));
    rmSync(inside('log'), { recursive: true });
    expect(await cli.json('library', 'rebuild')).toMatchObject({ photos: 2, named: 1, unnamed: 1 });
    expect(await cli.json('photos')).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ id, takenAt, album: 'Camera', name: 'a.jpg' }),
        expect.objectContaining({ album: 'Recovered', takenAt: '2021-02-03T04:05:06' }),
      ]),
    );
    expect(hashesIn(join(cli.library, 'Albums'))).toEqual({
      'Camera/a.jpg': sha256(original),
      [`Recovered/${sha256(unwanted).slice(0, 12)}.jpg`]: sha256(unwanted),
    });
    await expectRestore();
  });

  test('is no obstacle to restoring a backup, which brings the tokens back too', async () => {
    const { cli, inside, listings } = await withFreedPhoto();
    await cli.text('server', 'user', 'add', 'admin');
    await cli.text('server', 'member', 'set', 'admin', 'owner');
    await cli.text('server', 'token', 'add', 'admin', 'laptop');
    const everything = () => Promise.all([listings(), cli.json('server', 'token', 'list')]);
    const [before, backup] = [await everything(), join(cli.dir, 'backup')];
    await cli.text('server', 'backup', backup);
    await cli.closeWindow();
    zero(inside('library.db'));
    expect(await cli.json('server', 'restore', backup)).toMatchObject({ ok: true, copied: 0 });
    expect(await everything()).toEqual(before);
  });
});

test('a rebuild starts no library where there is none, and is not for one on a server', async () => {
  const cli = await testCli();
  expectRefusal(await cli.run('library', 'rebuild'), 'is missing');
  expect(existsSync(cli.library)).toBe(false);
  const client = await testCli({ env: { ALBUMEN_LIBRARY: 'http://127.0.0.1:1' } });
  expectRefusal(await client.run('library', 'rebuild'), 'run "albumen library rebuild" there');
});

describe('a library that cannot be written to', () => {
  async function onOwnDisk(context) {
    const disk = scratch();
    const { remount } = mountDisk(context, disk, 24);
    const library = await withFreedPhoto({ ALBUMEN_LIBRARY: join(disk, 'library') });
    const { cli } = library;
    return {
      ...library,
      remount,
      fill() {
        const { bavail, bsize } = statfsSync(disk);
        writeFileSync(join(disk, 'filler'), Buffer.alloc(bavail * bsize), { flag: 'a' });
      },
      async expectReading() {
        const [exported, backup] = [join(cli.dir, 'exported'), join(cli.dir, 'backup')];
        expect(await cli.json('photos')).toMatchObject([{ name: 'a.jpg' }]);
        await cli.text('export', exported);
        expect(hashesIn(exported)).toEqual({ 'Camera/a.jpg': sha256(original) });
        expect(await cli.json('server', 'backup', backup)).toMatchObject({ ok: true, copied: 2 });
        await library.expectRestore();
      },
    };
  }

  test('is read when it is read-only, and refuses a change with the cause', async (context) => {
    const { cli, remount, expectReading } = await onOwnDisk(context);
    await cli.closeWindow();
    remount('ro');
    await expectReading();
    expectRefusal(await cli.run('trash', 'empty'), 'is read-only');
  });

  test('is read when it is completely full, and its trash is emptied', async (context) => {
    const { cli, fill, expectReading } = await onOwnDisk(context);
    fill();
    await expectReading();
    fill();
    expect(await cli.json('trash', 'empty')).toMatchObject({ purged: 1 });
  });

  test('is read when it is full and has no reserve', async (context) => {
    const { cli, inside, fill, expectReading } = await onOwnDisk(context);
    rmSync(inside('reserve'));
    fill();
    await expectReading();
    expect(await cli.run('trash', 'empty')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('is full. Delete or move some other files on that disk'),
    });
  });
});
