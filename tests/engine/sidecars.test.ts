import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { exportPhotos } from '../../src/main/library/export.ts';
import { groupsAmong, itemsOf, photosOf } from '../../src/main/service/gallery/items.ts';
import { LONG_AGO, writeAt } from '../support/files.ts';
import { scratch } from '../support/scratch.ts';
import { withArchives } from '../support/toy-archives.ts';
import { at } from './support/computer.ts';
import { backedUp, linked, offloaded, picture } from './support/toy.ts';

/** What each exported sidecar holds, by name. */
async function exported({ engine }, dir = scratch(), album = 'Camera') {
  const catalogue = await engine.catalogue();
  const { failed } = await exportPhotos(engine.library, await engine.photos(), dir, undefined, [], catalogue);
  expect(failed).toEqual([]);
  const names = readdirSync(join(dir, album)).filter((name) => /\.(xmp|aae)$/i.test(name));
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(dir, album, name), 'utf8')]));
}

test('every form of sidecar is stored with its photo, and is no photo', async () => {
  const sidecars = {
    'IMG_1.xmp': 'same',
    'IMG_1.CR2.XMP': 'raw',
    'IMG_2.xmp': 'same',
    'IMG_2.AAE': '',
    'IMG_O2.AAE': 'own',
  };
  const photos = { 'IMG_1.CR2': picture(1), 'IMG_1.jpg': picture(2), 'IMG_2.jpg': picture(3) };
  const { computer, phone } = await backedUp({ ...photos, ...sidecars, 'alone.xmp': 'x' });
  expect((await computer.engine.photos()).map(({ name }) => name)).toEqual(Object.keys(photos));
  expect([...(await computer.engine.arrange.tree()).values()]).toMatchObject([{ path: 'Camera', count: 3 }]);
  expect((await computer.engine.status({ phones: [], verifiedAt: null })).library.count).toBe(3);
  expect(await computer.steps()).toEqual([]);
  expect(await computer.left()).toEqual({ 'alone.xmp': 'It is a sidecar with no photo beside it.' });
  expect(await exported(computer)).toEqual(sidecars);

  phone.delete(at('IMG_2.xmp'));
  expect(await computer.steps()).toEqual([]);
  await computer.engine.arrange.move('Trip', [(await computer.photo('IMG_2.jpg')).id]);
  expect(await exported(computer, scratch(), 'Trip')).toEqual({
    'IMG_2.xmp': 'same',
    'IMG_2.AAE': '',
    'IMG_O2.AAE': 'own',
  });
});

test('a sidecar follows a photo whose exported name had to change, and overwrites nothing', async () => {
  const { computer, phone } = await backedUp({
    'IMG_1.jpg': picture(1),
    'IMG_1.xmp': 'a',
    'IMG_1.jpg.xmp': 'b',
    'IMG_O1.AAE': 'c',
  });
  const dir = scratch();
  writeAt(dir, 'Camera/IMG_1.jpg', 'another', LONG_AGO);
  const expected = { 'IMG_1 (2).xmp': 'a', 'IMG_1 (2).jpg.xmp': 'b', 'IMG_O1 (2).AAE': 'c' };
  expect(await exported(computer, dir)).toEqual(expected);
  expect(await exported(computer, dir)).toEqual(expected);
  phone.put('IMG_1.xmp', 'changed', LONG_AGO + 9);
  await computer.sync();
  expect(await exported(computer, dir)).toEqual({ ...expected, 'IMG_1 (2).jpg (2).xmp': 'changed' });
});

test('a sidecar is never freed, and each change beside a preview is kept', async () => {
  const { computer, phone } = await offloaded({ 'a.jpg': picture(1), 'a.xmp': 'one' });
  expect([(await computer.states())['a.jpg'], String(phone.bytes('a.xmp'))]).toEqual(['preview', 'one']);
  for (const [later, text] of ['two', 'one'].entries()) {
    phone.put('a.xmp', text, LONG_AGO + 10 + later);
    expect((await computer.sync()).jobs).toEqual({ 'upload a.xmp': 'copied' });
    expect(await computer.steps()).toEqual([]);
    expect(await exported(computer)).toEqual({ 'a.xmp': text });
  }
  const [{ versions }] = (await computer.engine.catalogue()).sidecarsOf((await computer.photo('a.jpg')).id);
  const texts = versions.map(async ({ id }) => String(await buffer(computer.library.read(id))));
  expect(await Promise.all(texts)).toEqual(['one', 'two', 'one']);
});

test('a library that cannot keep sidecars says so', async () => {
  const { computer, newComputer } = await linked({ 'a.jpg': picture(1), 'a.xmp': 'one' });
  const capabilities = { ...computer.library.capabilities, sidecars: false };
  const other = await newComputer({
    library: Object.assign(Object.create(computer.library), { capabilities }),
  });
  expect([await other.steps(), await other.warnings()]).toEqual([['upload a.jpg'], ['sidecars']]);
});

test('an archive’s sidecars are stored, and outlast their files', async () => {
  const world = await linked({ 'notes.txt': '' });
  const { archives, library } = withArchives(world.store, () => {});
  const computer = await world.newComputer({ library });
  const dir = scratch();
  for (const [path, bytes] of Object.entries({ 'x/a.jpg': picture(1), 'x/a.XMP': 'one', 'x/b.xmp': 'alone' }))
    writeAt(dir, path, bytes, LONG_AGO);
  const { id } = await archives.add(dir, null);
  await archives.scan(id);
  expect(archives.notCovered(id)).toEqual([{ path: 'x/b.xmp', reason: 'sidecar' }]);
  writeAt(dir, 'x/a.XMP', 'second', LONG_AGO + 1);
  await archives.scan(id);
  rmSync(join(dir, 'x/a.XMP'));
  expect(await archives.scan(id)).toMatchObject({ vanished: 0, files: { count: 1 } });
  expect(await exported(computer, scratch(), 'x')).toEqual({ 'a.XMP': 'second' });
});

test('only namesakes of one moment are one item, and a list that has either half gives both', () => {
  const photos = Object.entries({
    'a.JPG': '12:00:00',
    'a.cr2': '12:00:00',
    'b.heic': '12:00:00',
    'b.MOV': '09:59:58',
    'c.jpg': '12:00:00',
    'c.dng': '13:00:00',
    'd.jpg': '12:00:00',
    'd.mp4': '12:07:00',
  }).map(([name, time]) => ({ id: name, name, album: 'Camera', takenAt: `2020-01-01T${time}` }));
  const shown = (list) =>
    itemsOf(list, groupsAmong(photos)).map((item) =>
      photosOf(item)
        .map(({ id }) => id)
        .join('+'),
    );
  expect(shown(photos)).toEqual(['a.JPG+a.cr2', 'b.heic+b.MOV', 'c.jpg', 'c.dng', 'd.jpg', 'd.mp4']);
  expect(shown([photos[3]])).toEqual(['b.MOV+b.heic']);
});
