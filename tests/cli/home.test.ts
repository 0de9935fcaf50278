import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { choosePhone } from '../../src/main/phone/choose-phone.ts';
import { openHome } from '../../src/main/service/home/home.ts';
import { expectRefusal } from '../support/cli.ts';
import { onlyWithoutWindow } from '../support/command-window.ts';
import { CAMERA, writeAt } from '../support/files.ts';
import { mountDisk, scratch } from '../support/scratch.ts';
import { backedUpFolder, linkedFolder, steps } from './fixtures.ts';

const indexIn = (dir) => join(dir, 'index.sqlite');
const keptIn = (dir) => readdirSync(dir).filter((name) => /^index\.damaged-.*\.sqlite$/.test(name));

function spoilTable(file, table) {
  const sqlite = new Database(file);
  const page = sqlite.prepare('select rootpage from sqlite_schema where name = ?').pluck().get(table);
  sqlite.close();
  writeFileSync(file, readFileSync(file).fill(0xff, (page - 1) * 4096, page * 4096));
}

function fillDisk(dir) {
  expect(() => writeFileSync(join(dir, 'filler'), Buffer.alloc(20_000_000), { flag: 'a' })).toThrow('ENOSPC');
}

async function linkedHome(dir = scratch()) {
  const folder = scratch();
  writeAt(folder, 'DCIM/a.jpg');
  const phone = await choosePhone(folder);
  const home = openHome('write', dir);
  await home.albums.link(phone, 'DCIM', { mode: 'move', keepDays: 7 });
  return { dir, home, phone, id: phone.info.id };
}

describe('a damaged index', () => {
  onlyWithoutWindow('they run no command', () => {
    test.each([
      ['zeroed', (file) => writeFileSync(file, readFileSync(file).fill(0))],
      ['emptied', (file) => writeFileSync(file, '')],
      ['cut short', (file) => writeFileSync(file, readFileSync(file).subarray(0, 20_000))],
      ['spoilt in one table', (file) => spoilTable(file, 'hashes')],
    ])('%s is rebuilt with its links, and the old file kept', async (_, damage) => {
      for (const access of ['read', 'write'] as const) {
        const { dir, home, id } = await linkedHome();
        home.close();
        damage(indexIn(dir));
        const damaged = readFileSync(indexIn(dir));
        const again = openHome(access, dir);
        expect(again.albums.linked(id)).toMatchObject([{ path: 'DCIM', mode: 'backup', keepDays: 7 }]);
        again.close();
        expect(keptIn(dir).map((name) => readFileSync(join(dir, name)).equals(damaged))).toEqual([true]);
        const third = openHome('write', dir);
        third.close();
        expect([again.rebuilt, third.rebuilt]).toEqual([expect.stringContaining(keptIn(dir)[0]), null]);
      }
    });

    test('gives up its own links where there is no copy of them', async () => {
      const { dir, home, id } = await linkedHome();
      home.close();
      rmSync(join(dir, 'links.json'), { force: true });
      spoilTable(indexIn(dir), 'assets');
      const again = openHome('write', dir);
      expect([again.albums.linked(id).length, keptIn(dir).length]).toEqual([1, 1]);
      again.close();
    });

    test('too large to check on opening is one message when met, and rebuilt the next time', async () => {
      const { dir, home, id } = await linkedHome();
      home.close();
      new Database(indexIn(dir)).exec('create table padding as select zeroblob(9000000)').close();
      spoilTable(indexIn(dir), 'assets');
      spoilTable(indexIn(dir), 'sqlite_autoindex_assets_1');
      const met = openHome('write', dir);
      expect(() => met.assets.of(id)).toThrow(/^The index in .* is damaged/);
      // Not from under the process that is writing.
      expect(() => openHome('read', dir)).toThrow('already running');
      met.close();
      const again = openHome('write', dir);
      expect([again.assets.of(id), keptIn(dir).length]).toEqual([[], 1]);
      again.close();
    });

    test('from a newer version is still refused', async () => {
      const { dir, home } = await linkedHome();
      home.close();
      new Database(indexIn(dir)).exec('pragma user_version = 999').close();
      spoilTable(indexIn(dir), 'hashes');
      expect(() => openHome('write', dir)).toThrow('newer version');
      expect(keptIn(dir)).toEqual([]);
    });
  });

  test('costs no upload, and a library that is away is still not started afresh', async () => {
    const { cli, phone } = await backedUpFolder({ 'a.jpg': 'a' });
    phone.put('b.jpg', 'bb');
    await cli.closeWindow();
    for (const name of ['index.sqlite', 'lock']) writeFileSync(join(cli.home, name), 'junk'.repeat(500));
    renameSync(cli.library, `${cli.library}.away`);
    const away = await cli.run('apply');
    expectRefusal(away, 'is missing');
    expect(away.stderr).toContain('has been rebuilt');
    renameSync(`${cli.library}.away`, cli.library);
    expect(steps(await cli.json('plan'))).toEqual([`link ${CAMERA}/a.jpg`, `upload ${CAMERA}/b.jpg`]);
  });
});

onlyWithoutWindow(
  'a window keeps its own caches and log on that disk, and changes what is left of it',
  () => {
    describe('a full disk under the home', () => {
      test.for(['with', 'without'])(
        '%s its reserve lets a person read and empty the trash',
        async (has, context) => {
          const disk = scratch();
          mountDisk(context, disk, 8);
          const { cli, phone } = await linkedFolder({ 'a.jpg': 'a', 'b.jpg': 'bb' }, { ALBUMEN_HOME: disk });
          await cli.text('apply');
          phone.remove('b.jpg');
          await cli.text('apply', '--approve', 'trash');
          if (has === 'without') rmSync(join(disk, 'reserve'), { force: true });
          fillDisk(disk);

          expect(await cli.json('photos')).toHaveLength(1);
          await cli.text('verify');
          await cli.text('trash', 'empty', '--yes');
          expect(await cli.json('trash', 'list')).toEqual([]);

          phone.put('c.jpg', 'ccc');
          if (has === 'without') {
            const { code, stderr } = await cli.run('apply');
            expect([code, stderr]).toEqual([
              1,
              expect.stringMatching(/^The disk that holds .* is full\. Make room.*\n$/),
            ]);
          }
          rmSync(join(disk, 'filler'));
          await cli.text('apply');
          expect(await cli.json('photos')).toHaveLength(2);
        },
      );

      test('that fills while it is open is one message, and frees the reserve for the next try', async (context) => {
        const disk = scratch();
        mountDisk(context, disk, 8);
        const { home, phone } = await linkedHome(disk);
        fillDisk(disk);
        expect(() => home.saveSettings({ keepDays: 1 })).toThrow(/^The disk that holds .* is full/);
        const link = () => home.albums.link(phone, 'DCIM', { mode: 'backup' });
        await expect(link()).rejects.toThrow(/^The disk that holds .* is full/);
        expect(await link()).toMatchObject({ mode: 'backup' });
        home.close();
      });
    });
  },
);

test('an export to a full disk is one message', async (context) => {
  const { cli } = await backedUpFolder(
    Object.fromEntries([...'abcdef'].map((name) => [`${name}.jpg`, name])),
  );
  const disk = scratch();
  mountDisk(context, disk, 1);
  fillDisk(disk);
  const { code, stdout, stderr } = await cli.run('export', disk);
  expect([code, (stdout + stderr).match(/is full|ENOSPC/g)]).toEqual([1, ['is full']]);
  expect(JSON.parse((await cli.run('--json', 'export', disk)).stdout).failed).toHaveLength(6);
});
