import { describe, expect, test } from 'vitest';
import { entriesOf } from '../../src/shared/photo.ts';
import { CAMERA } from '../support/files.ts';
import type { Computer } from './support/computer.ts';
import { at } from './support/computer.ts';
import { backedUp, offloaded, picture } from './support/toy.ts';

const FILES = { 'a.jpg': 'first', 'b.jpg': 'second' };

const placesIn = async ({ engine }: Computer) =>
  (await engine.photos()).map((photo) =>
    entriesOf(photo)
      .map(({ album, name }) => `${album}/${name}`)
      .join(' + '),
  );

const treeOf = async ({ engine }: Computer) =>
  [...(await engine.arrange.tree()).values()].map(({ path, count }) => `${path} ${count}`);

async function withIds() {
  const world = await backedUp(FILES);
  const [a, b] = (await world.computer.engine.photos()).map(({ id }) => id);
  return { ...world, a, b, arrange: world.computer.engine.arrange };
}

describe('a photo in several folders', () => {
  async function favoured() {
    const world = await backedUp(FILES);
    world.phone.put('Best/fine.jpg', 'first');
    world.phone.put('Best/other.jpg', 'third');
    await world.computer.link({}, 'Best');
    await world.computer.sync();
    return world;
  }

  test('is stored once, under its name in each, and only its last file offers the trash', async () => {
    const { computer, phone, store } = await favoured();
    expect(await placesIn(computer)).toEqual([
      'Best/other.jpg',
      'Camera/a.jpg + Best/fine.jpg',
      'Camera/b.jpg',
    ]);
    expect([store.storedBytes().length, await computer.steps()]).toEqual([3, []]);
    phone.delete(at('a.jpg'));
    await computer.sync();
    expect(await placesIn(computer)).toEqual(['Best/fine.jpg', 'Best/other.jpg', 'Camera/b.jpg']);
    phone.delete('Best/fine.jpg');
    await computer.sync();
    expect(await computer.engine.trash.list()).toMatchObject([{ photo: { name: 'fine.jpg' } }]);
  });

  test('keeps an album in which a twin stays, when the other moves', async () => {
    const { computer, phone } = await favoured();
    phone.put('twin.jpg', 'second');
    await computer.sync();
    phone.delete(at('b.jpg'));
    phone.put('Best/b.jpg', 'second');
    await computer.sync();
    expect(await placesIn(computer)).toContain('Camera/b.jpg + Best/b.jpg');
  });

  test('joins the album of a folder into which its preview is copied', async () => {
    const { computer, phone } = await offloaded({ 'a.jpg': picture(1) });
    phone.put('Best/a.jpg', phone.bytes('a.jpg'));
    await computer.link({}, 'Best');
    await computer.sync();
    expect([await placesIn(computer), await computer.steps()]).toEqual([['Camera/a.jpg + Best/a.jpg'], []]);
  });

  test('comes to a mirror under its name in that album', async () => {
    const { computer, newPhone } = await favoured();
    computer.phone = newPhone('SECOND');
    await computer.link({ mode: 'mirror' }, 'Best');
    expect(await computer.steps()).toEqual(['download Best/fine.jpg', 'download Best/other.jpg']);
  });
});

describe('two people with the same photo', () => {
  async function shared(libraryAlbum: string) {
    const { computer, newPhone } = await backedUp(FILES);
    const hers = newPhone('SECOND', { ...FILES, 'Best/c.jpg': 'third' });
    computer.phone = hers;
    await computer.link({ libraryAlbum });
    await computer.link({}, 'Best');
    await computer.sync();
    return { computer, hers };
  }

  test('each rename and delete only in their own album', async () => {
    const { computer, hers } = await shared('Hers');
    for (const name of Object.keys(FILES)) hers.delete(at(name));
    hers.put('mine.jpg', 'first');
    await computer.sync();
    expect(await placesIn(computer)).toEqual(['Best/c.jpg', 'Camera/a.jpg + Hers/mine.jpg', 'Camera/b.jpg']);
  });

  test('take nothing out of an album that they share', async () => {
    const { computer, hers } = await shared('Camera');
    hers.delete(at('a.jpg'));
    hers.put('Best/a.jpg', 'first');
    await computer.sync();
    expect(await placesIn(computer)).toContain('Camera/a.jpg + Best/a.jpg');
  });
});

describe('arranging the library', () => {
  test('photos are added, moved and taken out, and the phone has nothing to do about it', async () => {
    const { computer, arrange, a, b } = await withIds();
    expect(await arrange.add('2024/Trip/', [a, a, b])).toMatchObject({ album: '2024/Trip', changed: 2 });
    expect(await arrange.add('2024/Trip', [a])).toMatchObject({ changed: 0, unchanged: 1 });
    for (const changed of [1, 0]) expect(await arrange.move('2024/Best', [a])).toMatchObject({ changed });
    expect(await treeOf(computer)).toEqual(['2024 2', '2024/Best 1', '2024/Trip 2', 'Camera 1']);
    expect(await arrange.takeOut('2024', [a, b])).toMatchObject({
      changed: 1,
      failed: [{ id: a, reason: expect.stringContaining('no other album') }],
    });
    expect(await arrange.move('Kept', [a, b], '2024')).toMatchObject({
      changed: 1,
      failed: [{ id: b, reason: 'It is not in 2024.' }],
    });
    expect([await placesIn(computer), await computer.steps()]).toEqual([['Camera/b.jpg', 'Kept/a.jpg'], []]);
  });

  test('an unknown id or a bad path changes nothing, and a trashed photo stops no other', async () => {
    const { computer, arrange, a, b } = await withIds();
    await expect(arrange.move('Trip', [a, 'nobody'])).rejects.toThrow('no photo nobody');
    for (const path of ['../up', 'a/./b', '/', 'a/ /b', 'x'.repeat(1025)])
      await expect(arrange.move(path, [a]), path).rejects.toMatchObject({ code: 'misuse' });
    expect(await treeOf(computer)).toEqual(['Camera 2']);
    await computer.library.trash(a, (await computer.photo('a.jpg')).versionId, 'deleted');
    expect(await arrange.move('Trip', [a, b])).toMatchObject({ changed: 1, failed: [{ id: a }] });
  });

  test('an album is merged only when asked, and removed only if no photo needs it', async () => {
    const { computer, arrange, a } = await withIds();
    await arrange.create('Old/Empty');
    await arrange.add('Old', [a]);
    await expect(arrange.rename('Old', 'Camera')).rejects.toThrow('already has an album Camera');
    await expect(arrange.rename('Old', 'Old/Empty')).rejects.toThrow('into itself');
    await expect(arrange.remove('Camera')).rejects.toThrow('Camera is the only album of b.jpg.');
    expect(await treeOf(computer)).toEqual(['Camera 2', 'Old 1', 'Old/Empty 0']);
    await arrange.rename('Old', 'Camera', true);
    await arrange.add('Camera/Empty', [a]);
    expect(await placesIn(computer)).toEqual(['Camera/a.jpg + Camera/Empty/a.jpg', 'Camera/b.jpg']);
    await arrange.remove('Camera/Empty');
    expect(await treeOf(computer)).toEqual(['Camera 2']);
  });

  test('an empty album and every entry outlast a lost database, and a lost log', async () => {
    const { computer, store, arrange, a } = await withIds();
    await arrange.create('Empty');
    await arrange.add('Best', [a]);
    store.loseLog();
    await store.workspace.metadata.reconcile(true);
    await arrange.create('Later');
    store.replaceDatabase();
    expect(await treeOf(computer)).toEqual(['Best 1', 'Camera 2', 'Empty 0', 'Later 0']);
    expect((await store.openInNewProcess().changes(null)).albumChanges).toHaveLength(2);
  });
});

describe('a link to an album that is renamed', () => {
  test('follows it on every computer, once, so that the old name can be used again', async () => {
    const { computer, phone, arrange, newComputer, newPhone } = await withIds();
    const there = await newComputer();
    await there.sync();
    await arrange.rename('Camera', 'Family/Mine');
    phone.put('c.jpg', 'third');
    expect((await there.sync()).jobs).toEqual({ 'upload c.jpg': 'copied' });
    computer.phone = newPhone('SECOND', { 'd.jpg': 'fourth' });
    await computer.link();
    computer.restart();
    await computer.sync();
    expect(await treeOf(computer)).toEqual(['Camera 1', 'Family 3', 'Family/Mine 3']);
  });

  test.for([
    [{ subfolders: true }, 'Camera/Raw'],
    [{ subfolders: true, libraryAlbum: 'All/{folder}' }, 'All/Camera/Raw'],
    [{ subfolders: true, libraryAlbum: 'All/{year}' }, 'All/2020'],
  ] as const)('follows one album among those of %o', async ([options, album]) => {
    const inRaw = (name: string) => `${CAMERA}/Raw/IMG_20200102_03040${name}.jpg`;
    const { computer, phone } = await backedUp({ [inRaw('1')]: 'first' }, options);
    await computer.engine.arrange.rename(album, 'Between');
    await computer.engine.arrange.rename('Between', 'Kept');
    phone.put(inRaw('2'), 'second');
    await computer.sync();
    // A link of its own carries on from the one above it.
    await computer.link({ keepDays: 1 }, `${CAMERA}/Raw`);
    phone.put(inRaw('3'), 'third!');
    await computer.sync();
    expect(await treeOf(computer)).toEqual(['Kept 3']);
  });
});

test('a link with a new album moves what it has sent, but not what another file or a person has placed', async () => {
  const { computer, phone, newPhone } = await backedUp({ ...FILES, 'c.jpg': 'third' });
  await computer.engine.arrange.move('By hand', [(await computer.photo('c.jpg')).id]);
  computer.phone = newPhone('SECOND', { 'b.jpg': 'second' });
  await computer.link();
  await computer.sync();
  computer.phone = phone;
  await computer.link({ libraryAlbum: 'Mistake' });
  expect((await computer.link({ libraryAlbum: 'Mine' })).formerly).toHaveLength(2);
  expect(await computer.engine.moveSent(phone.info, CAMERA)).toMatchObject({ changed: 2, unchanged: 1 });
  expect(await placesIn(computer)).toEqual(['By hand/c.jpg', 'Camera/b.jpg + Mine/b.jpg', 'Mine/a.jpg']);
  expect([(await computer.link()).formerly, await computer.steps()]).toEqual([undefined, []]);
});
