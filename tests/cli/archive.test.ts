import { readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { expectRefusal, start } from '../support/cli.ts';
import { onlyWithoutWindow } from '../support/command-window.ts';
import { CAMERA, filesIn, hashesIn, LONG_AGO, sha256, writeAt } from '../support/files.ts';
import {
  canMount,
  datedPhoto,
  mountReadOnly,
  WITHOUT_ROOTS_RIGHTS,
  writeSampleArchive,
  YEARS,
} from '../support/sample-archive.ts';
import { scratch } from '../support/scratch.ts';
import { testCli } from './fixtures.ts';

const pathsOf = (photos) => photos.map(({ album, name }) => `${album}/${name}`).sort();

onlyWithoutWindow('a window would read the closed folder with root’s rights', () => {
  test.skipIf(!canMount && !process.env.CI)(
    'twelve years are adopted from a read-only mount, and a phone sends only what they lack',
    async () => {
      const [nas, phone, dir] = [scratch(), scratch(), join(scratch(), 'photo')];
      const { paths, byYear, photos } = await writeSampleArchive(nas);
      const before = hashesIn(nas);
      const unmount = mountReadOnly(nas, dir);
      onTestFinished(unmount);
      const cli = await testCli({ folder: phone });

      const [program, ...args] = [...WITHOUT_ROOTS_RIGHTS, ...cli.words('archive', 'add', dir)];
      const { code, stdout } = await start(program, args, cli.env).ended;
      expect(stdout).toContain(`Found ${photos} new photos, 4 more files of known photos.`);
      expect(stdout).toContain('Not covered: 2 files and 1 folder.');
      expect(stdout).toMatch(/Private +This folder cannot be read/);
      expect(stdout).not.toMatch(/eaDir|recycle|Thumbs|phone/);
      expect(code).toBe(1);
      const catalogued = await cli.json('photos');
      expect(pathsOf(catalogued)).toEqual(paths.filter((path) => !path.startsWith('Best of')));
      expect(catalogued.find(({ name }) => name === 'IMG_2014.JPG').takenAt).toMatch(/^2014-07-14/);

      for (const year of YEARS.slice(-3)) {
        writeAt(phone, `${CAMERA}/old-${year}.jpg`, byYear.get(year), LONG_AGO);
        writeAt(phone, `${CAMERA}/new-${year}.jpg`, await datedPhoto(year + 200, year), LONG_AGO);
      }
      await cli.text('link', CAMERA, '--as', '{year}/{year}-{month}');
      expect(await cli.text('plan')).not.toMatch(/on the phone/);
      const { outcomes } = await cli.json('apply');
      expect([outcomes.copied.count, outcomes['already-there'].count]).toEqual([3, 3]);
      const stored = Object.keys(hashesIn(join(cli.library, 'Albums'))).sort();
      expect(stored.filter((path) => path.startsWith('.sidecars/'))).toHaveLength(4);
      expect(stored.slice(4)).toEqual(YEARS.slice(-3).map((year) => `${year}/${year}-07/new-${year}.jpg`));
      expect(filesIn(join(cli.library, '.albumen/originals'))).toHaveLength(stored.length);
      expect(await cli.json('status')).toMatchObject({ safe: true });

      await cli.text('settings', 'previewEdge', '640');
      await cli.text('offload', `${CAMERA}/old-2024.jpg`);
      const { id } = catalogued.find(({ name }) => name === 'IMG_2024.JPG');
      expect((await cli.json('where', id)).map(({ kind, state }) => `${kind} ${state}`)).toEqual([
        'library original',
        'archive original',
        'phone preview',
      ]);

      unmount();
      expect(await cli.run('archive', 'scan')).toMatchObject({
        code: 1,
        stdout: expect.stringContaining('is away'),
      });
      await cli.text('restore', CAMERA);
      expect(sha256(readFileSync(join(phone, CAMERA, 'old-2024.jpg')))).toBe(sha256(byYear.get(2024)));
      expect(hashesIn(nas)).toEqual(before);
    },
  );
});

test('an archive stays its owner’s: it is followed, copied, given back and removed, and never written to', async () => {
  const [dir, copy] = [scratch(), scratch()];
  const [a, b] = await Promise.all([datedPhoto(1, 2015), datedPhoto(2, 2015)]);
  writeAt(dir, '2015/a.jpg', a, LONG_AGO);
  writeAt(dir, '2015/b.jpg', b, LONG_AGO);
  const cli = await testCli();
  expect(await cli.json('archive', 'add', dir, '--as', 'NAS')).toMatchObject({ added: 2, complete: true });
  expect(await cli.json('copies', 'add', copy)).toMatchObject({ copied: 2, complete: true });
  expectRefusal(await cli.run('--folder', join(dir, '2015'), 'link', '.'), 'overlaps the archive');

  renameSync(join(dir, '2015'), join(dir, 'Trip'));
  rmSync(join(dir, 'Trip/b.jpg'));
  const scanned = await cli.run('archive', 'scan');
  expect(scanned.stdout).toContain('1 moved or renamed');
  expect(scanned.stdout).toContain(
    `2015/b.jpg  It has vanished. The original is in the second copy at ${copy}.`,
  );
  expect(scanned.code).toBe(1);
  const [{ file }] = await cli.json('archive', 'recover', dir);
  expect(readFileSync(file)).toEqual(b);
  expect(await cli.json('archive', 'list')).toMatchObject([
    { location: dir, here: true, vanished: 0, files: { count: 1 } },
  ]);

  expect(await cli.json('archive', 'remove', dir)).toEqual({ location: dir, left: 1 });
  expect(pathsOf(await cli.json('photos'))).toEqual(['NAS/2015/b.jpg']);
  expect(hashesIn(dir)).toEqual({ 'Trip/a.jpg': sha256(a) });
});
