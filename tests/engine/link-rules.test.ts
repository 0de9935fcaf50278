import { describe, expect, test } from 'vitest';
import { albumsOf } from '../../src/main/sync/albums.ts';
import { distinctNames } from '../../src/shared/names.ts';
import { EVERYTHING } from '../../src/shared/phone.ts';
import { albumsOf as albumsOfPhoto } from '../../src/shared/photo.ts';
import { CAMERA } from '../support/files.ts';
import { toyMedia, toyPhoto } from '../support/toy-media.ts';
import { worldsWith } from './support/world.ts';

const CARD = '/storage/1A2B-3C4D';
const SENT = 'Android/media/chat/Images/Sent';
const numbered = (count, pathOf) => Array.from({ length: count }, (_, index) => pathOf(index));

/** A phone with a different photo at each path, and no link. */
async function phoneWith(...paths: string[]) {
  const world = await worldsWith(toyMedia()).linked({ 'first.jpg': toyPhoto(0) });
  const { computer, phone, clock } = world;
  const albums = albumsOf({ index: computer.index, sources: clock, settings: () => computer.settings });
  albums.unlink(phone.info.id, CAMERA);
  phone.delete(`${CAMERA}/first.jpg`);
  let serial = 0;
  const put = (...more: string[]) => {
    for (const path of more) phone.write(path, toyPhoto(++serial, 600 + serial), 1_600_000_000);
  };
  put(...paths);
  const stored = async () =>
    (await computer.engine.photos())
      .flatMap((photo) => albumsOfPhoto(photo).map((album) => `${album}/${photo.name}`))
      .sort();
  const modes = async () =>
    Object.fromEntries((await albums.covered(phone)).map(({ path, mode }) => [path, mode]));
  return { ...world, albums, put, stored, modes };
}

describe('a link of everything', () => {
  test('keeps each folder’s path, on every volume, and leaves status nothing to count', async () => {
    const { computer, phone, stored, put } = await phoneWith(
      `${CAMERA}/a.jpg`,
      `${CAMERA}/Raw/b.jpg`,
      '2015/Day 1/c.jpg',
      '2016/Day 1/d.jpg',
      `${SENT}/e.jpg`,
      `${CARD}/DCIM/Camera/f.jpg`,
      'top.jpg',
      'DCIM/.thumbnails/no.jpg',
      'Android/data/app/no.jpg',
    );
    phone.write(`${SENT}/.nomedia`, '');
    await computer.link({}, EVERYTHING);
    await computer.sync();
    expect(await stored()).toEqual([
      '2015/Day 1/c.jpg',
      '2016/Day 1/d.jpg',
      `${SENT}/e.jpg`,
      'Card 1A2B-3C4D/DCIM/Camera/f.jpg',
      'DCIM/Camera/Raw/b.jpg',
      'DCIM/Camera/a.jpg',
      'Memory Phone/top.jpg',
    ]);
    expect(await computer.plan()).toMatchObject({
      actions: [],
      warnings: [],
      coverage: { gaps: [], stored: 7 },
    });

    put('Later/g.jpg', '/storage/FFFF-0000/h.jpg');
    expect(await computer.steps()).toEqual(['upload /storage/FFFF-0000/h.jpg', 'upload Later/g.jpg']);
  });

  test('lists the phone once, however many folders it has', async () => {
    const { computer, phone } = await phoneWith(...numbered(60, (index) => `Trips/${index}/a.jpg`));
    await computer.link({}, EVERYTHING);
    await computer.apply(await computer.plan({ goal: 'sync', albums: ['Trips/0'] }));
    const steps = [];
    phone.beforeStep = (step) => steps.push(step);
    expect((await computer.plan()).actions).toHaveLength(59);
    expect(steps).toEqual(['listAll', 'peek']);
  });

  test('follows a renamed folder, and sends nothing again', async () => {
    const { computer, phone, stored } = await phoneWith('Trips/Rome/a.jpg', 'Trips/Rome/Day 1/b.jpg');
    await computer.link({}, EVERYTHING);
    await computer.sync();
    for (const { path } of phone.files()) phone.rename(path, path.replace('Rome', 'Roma'));
    expect(await computer.steps()).toEqual(['rename Trips/Roma/Day 1/b.jpg', 'rename Trips/Roma/a.jpg']);
    await computer.sync();
    expect(await stored()).toEqual(['Trips/Roma/Day 1/b.jpg', 'Trips/Roma/a.jpg']);
    expect(await computer.plan()).toMatchObject({ actions: [], warnings: [] });
  });
});

describe('the nearest link wins', () => {
  test('a link of one folder covers no subfolder, and shields none from the link above', async () => {
    const { computer, stored } = await phoneWith(
      `${CAMERA}/a.jpg`,
      `${CAMERA}/Raw/b.jpg`,
      'Pictures/Old/1/c.jpg',
    );
    await computer.link();
    expect(await computer.steps()).toEqual(['upload a.jpg']);
    await computer.link({ subfolders: true, libraryAlbum: '/Archive/' }, 'Pictures/Old');
    await computer.link({}, EVERYTHING);
    await computer.sync();
    expect(await stored()).toEqual(['Archive/1/c.jpg', 'Camera/a.jpg', 'DCIM/Camera/Raw/b.jpg']);
  });

  test.each(['{folder}', 'Mine', '{phone}/{folder}', '{folder}/{year}', '{year}/{folder}', '{year}/{month}'])(
    'a new link under one named %s splits no album',
    async (libraryAlbum) => {
      const { computer, albums, phone } = await phoneWith(
        'A/B/a.jpg',
        'A/B/C/b.jpg',
        `${CARD}/D/c.jpg`,
        'd.jpg',
      );
      const names = async () => (await albums.covered(phone)).map((album) => album.libraryAlbum);
      await computer.link({ libraryAlbum }, EVERYTHING);
      const before = await names();
      await computer.link({ subfolders: true, keepDays: 3 }, 'A/B');
      await computer.link({ keepDays: 3 }, `${CARD}/D`);
      await computer.link({ keepDays: 3 }, '.');
      expect(await names()).toEqual(before);
    },
  );

  test('a mode holds for the folders that were there when it was chosen', async () => {
    const { computer, put, modes } = await phoneWith('Pictures/a.jpg', 'Pictures/Old/b.jpg');
    await computer.link({ subfolders: true, mode: 'move', keepDays: 0 }, 'Pictures');
    put('Pictures/New/c.jpg');
    await computer.link({ keepFavourites: false }, 'Pictures');
    expect((await computer.steps()).filter((step) => step.startsWith('offload'))).toEqual([
      'offload Pictures/Old/b.jpg',
      'offload Pictures/a.jpg',
    ]);
    expect(await modes()).toMatchObject({ 'Pictures/New': 'backup' });
    await computer.link({ mode: 'move' }, 'Pictures');
    expect(await modes()).toMatchObject({ 'Pictures/New': 'move' });
  });

  test('adding subfolders to a link that frees space only backs them up', async () => {
    const { computer, modes } = await phoneWith(`${CAMERA}/a.jpg`, `${CAMERA}/Raw/b.jpg`);
    await computer.link({ mode: 'move' });
    await computer.link({ subfolders: true });
    expect(await modes()).toEqual({ [CAMERA]: 'move', [`${CAMERA}/Raw`]: 'backup' });
  });

  test('choosing move counts the restored originals that it frees again', async () => {
    const { computer, albums, phone } = await phoneWith('P/A/a.jpg', 'P/B/b.jpg');
    await computer.link({ keepDays: 0 }, EVERYTHING);
    await computer.sync();
    await computer.offload('P/A', 'P/B');
    await computer.restore('P/A', 'P/B');
    expect([albums.restored(phone.info, 'P/A'), albums.restored(phone.info, EVERYTHING)]).toEqual([1, 2]);
    await computer.link({ mode: 'move' }, 'P/A');
    expect(await computer.steps()).toEqual(['offload P/A/a.jpg']);
  });
});

describe('an album by date', () => {
  const BY_MONTH = { libraryAlbum: '{phone}/{year}/{year}-{month}' };

  test('is shown as its pattern, with nothing read, and filled in by capture time', async () => {
    const { computer, phone, stored } = await phoneWith('A/IMG_20150704_101500.jpg', 'B/plain.jpg');
    await computer.link(BY_MONTH, EVERYTHING);
    const steps = [];
    phone.beforeStep = (step) => steps.push(step);
    const plan = await computer.plan();
    expect(steps).toEqual(['listAll']);
    expect(plan.actions[0].reason).toContain('Memory Phone/{year}/{year}-{month}, by when it was taken');
    await computer.apply(plan);
    expect(await stored()).toEqual([
      'Memory Phone/2015/2015-07/IMG_20150704_101500.jpg',
      'Memory Phone/2020/2020-09/plain.jpg',
    ]);
  });

  test('follows a rename, takes in a move, and is not left while another file stands for it', async () => {
    const { computer, phone, stored } = await phoneWith('A/a.jpg', 'A/keep.jpg', 'B/b.jpg', 'B/keep2.jpg');
    await computer.link(BY_MONTH, 'A');
    await computer.link({}, 'B');
    await computer.sync();
    phone.rename('A/a.jpg', 'A/c.jpg');
    phone.rename('B/b.jpg', 'A/b.jpg');
    phone.write('A/twin.jpg', phone.file('A/keep.jpg').bytes);
    await computer.sync();
    const inMonth = ['b.jpg', 'c.jpg', 'keep.jpg'].map((name) => `Memory Phone/2020/2020-09/${name}`);
    expect(await stored()).toEqual(['B/keep2.jpg', ...inMonth]);
    phone.delete('A/twin.jpg');
    expect(await computer.steps()).toEqual([]);
  });

  test('takes braces in a folder’s name, and in a link of the first release, as text', async () => {
    const { computer, albums, phone, stored } = await phoneWith('{year}/a.jpg', 'Old/b.jpg', 'C/{day}/c.jpg');
    await computer.link({}, EVERYTHING);
    await computer.link({ subfolders: true, libraryAlbum: '{year}/{folder}' }, 'C');
    computer.index.albums.put({
      ...albums.linkAt(phone.info, 'Old'),
      libraryAlbum: '{month}',
      template: false,
    });
    await computer.link({ keepDays: 1 }, 'Old');
    await computer.sync();
    expect(await stored()).toEqual(['2020/C/(day)/c.jpg', '{month}/b.jpg', '{year}/a.jpg']);
  });
});

describe('what is left out', () => {
  test('globs match names and paths without case, and count as a person’s choice', async () => {
    const { computer } = await phoneWith(
      `${CAMERA}/a.jpg`,
      `${CAMERA}/b.MP4`,
      `${SENT}/c.jpg`,
      `${SENT}/Old/d.jpg`,
      'Download/x/e.jpg',
      'Presents/f.jpg',
    );
    await computer.link({ exclude: ['*.mp4', '**/sent/**', '/sdcard/Download/'] }, EVERYTHING);
    expect(await computer.steps()).toEqual(['upload Presents/f.jpg', 'upload a.jpg']);
    await computer.sync();
    expect((await computer.plan()).coverage).toMatchObject({ gaps: [], leftOut: 4 });

    await computer.link({ keepDays: 1 });
    await computer.link({}, SENT);
    expect(await computer.steps()).toEqual([`upload ${SENT}/c.jpg`]);
  });

  test('of an exclusion and a link, the nearer wins', async () => {
    const { computer, albums, phone } = await phoneWith(
      'A/a.jpg',
      'A/B/b.jpg',
      'A/B/C/c.jpg',
      'D/d.jpg',
      'D/E/e.jpg',
    );
    await albums.exclude(phone, ['A'], true);
    await computer.link({}, EVERYTHING);
    await albums.exclude(phone, ['D']);
    expect(await computer.steps()).toEqual(['upload D/E/e.jpg']);
    await computer.link({ subfolders: true }, 'A/B');
    expect(await computer.steps()).toEqual(['upload A/B/C/c.jpg', 'upload A/B/b.jpg', 'upload D/E/e.jpg']);
  });

  test('leaving out a folder that was backed up deletes nothing', async () => {
    const { computer } = await phoneWith('A/a.jpg', 'A/b.jpg', 'B/c.jpg');
    await computer.link({}, EVERYTHING);
    await computer.sync();
    await computer.link({ exclude: ['B', 'b.jpg'] }, EVERYTHING);
    expect(await computer.plan()).toMatchObject({ actions: [], warnings: [] });
  });
});

describe('unknown is not absent', () => {
  test.each([
    ['a closed folder', (phone) => phone.unreadable.add('Trips'), 'Trips'],
    ['a card that is out', (phone) => phone.ejected.add(CARD), CARD],
    ['a locked phone', (phone) => Object.assign(phone, { locked: true }), '.'],
  ])('%s loses no file', async (_, hide, path) => {
    const { computer, phone } = await phoneWith('Trips/1/a.jpg', `${CARD}/DCIM/b.jpg`, 'Other/c.jpg');
    await computer.link({}, EVERYTHING);
    await computer.sync();
    hide(phone);
    const { actions, warnings, coverage } = await computer.plan();
    expect(actions).toEqual([]);
    expect(warnings.map(({ kind }) => kind)).toEqual([path === '.' ? 'unlisted' : 'not-covered']);
    expect(coverage.gaps).toMatchObject([{ kind: 'unlisted', path }]);
  });

  test('a dot folder that was once linked is not taken for an emptied one', async () => {
    const { computer, albums, phone } = await phoneWith('.secret/a.jpg', 'b.jpg');
    await computer.link({}, '.secret');
    await computer.link({}, EVERYTHING);
    await computer.sync();
    albums.unlink(phone.info.id, '.secret');
    expect(await computer.plan()).toMatchObject({ actions: [], warnings: [] });
  });

  test('a link that loses a little of many folders waits for one confirmation', async () => {
    const paths = numbered(60, (index) => `Trips/${index % 30}/${index}.jpg`);
    const { computer, phone } = await phoneWith(...paths);
    await computer.link({}, EVERYTHING);
    await computer.sync();
    for (const path of paths.slice(0, 20)) phone.delete(path);
    expect(await computer.steps()).toHaveLength(20);

    phone.delete(paths[20]);
    for (const albums of [undefined, ['Trips/0']]) {
      const { actions, warnings } = await computer.plan({ goal: 'sync', albums });
      expect(actions).toEqual([]);
      expect(warnings).toMatchObject([
        { album: EVERYTHING, message: expect.stringContaining('The phone has lost 21 of its 60') },
      ]);
    }
    await computer.engine.confirmMissing(phone, EVERYTHING);
    expect(await computer.steps()).toHaveLength(21);
  });

  test('a subfolder that is gone waits for a confirmation of its own', async () => {
    const { computer, phone } = await phoneWith('A/a.jpg', 'B/b.jpg');
    await computer.link({}, EVERYTHING);
    await computer.sync();
    phone.delete('B/b.jpg');
    expect(await computer.plan()).toMatchObject({
      actions: [],
      warnings: [{ kind: 'mass-disappearance', album: 'B' }],
    });
    await computer.engine.confirmMissing(phone, 'B');
    expect(await computer.steps()).toEqual(['trash B/b.jpg']);
  });
});

test.each([
  [{ libraryAlbum: '{year}/{mnth}' }, CAMERA, '{mnth} is not a placeholder'],
  [{ libraryAlbum: '{year}', mode: 'mirror' }, CAMERA, 'A mirror needs one album'],
  [{ subfolders: true }, '.secret', 'subfolders are not looked into'],
  [{ subfolders: false }, EVERYTHING, 'always covers its subfolders'],
  [{ exclude: ['/'] }, EVERYTHING, 'A glob needs a name'],
])('linking with %j at %s is refused', async (options, path, message) => {
  const { computer, albums, phone } = await phoneWith(`${CAMERA}/a.jpg`, '.secret/b.jpg');
  await expect(computer.link(options, path)).rejects.toThrow(message);
  expect(albums.linked(phone.info.id)).toEqual([]);
});

test('folders with one name are told apart by as little of their paths as will do', () => {
  const paths = ['Camera', CAMERA, `${CARD}/${CAMERA}`, 'a/Images/Sent', 'a/Video/Sent', 'Pictures/Trip'];
  expect(paths.map((path) => distinctNames(paths).get(path))).toEqual([
    'Camera',
    'DCIM/Camera',
    '1A2B-3C4D/DCIM/Camera',
    'Images/Sent',
    'Video/Sent',
    'Trip',
  ]);
});

test('a link that was stored in other capitals stays the folder’s only one, and cannot take subfolders', async () => {
  const { computer, albums, phone } = await phoneWith(`${CAMERA}/a.jpg`);
  const link = await computer.link({}, 'dcim');
  expect(link.path).toBe('DCIM');
  albums.unlink(phone.info.id, 'DCIM');
  computer.index.albums.put({ ...link, path: 'dcim' });
  expect(await computer.link({}, 'DCIM')).toMatchObject({ path: 'dcim' });
  await expect(computer.link({ subfolders: true }, 'DCIM')).rejects.toThrow('spells dcim as DCIM');
});
