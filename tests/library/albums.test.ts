import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { describe, expect, type TestContext, test } from 'vitest';
import { treeOf } from '../support/files.ts';
import { mountDisk, scratch } from '../support/scratch.ts';
import { albumsOf, openAt, originalsOf, writeInPlace } from './disk.ts';
import { add, edit, heal, MTIME, textOf } from './steps.ts';

async function setUp(prepare = (_folder: string) => {}) {
  const folder = scratch();
  prepare(folder);
  const shown = (path = 'Camera/a.jpg') => join(folder, 'Albums', path);
  return { folder, shown, library: await openAt(folder) };
}

/** No hard link reaches another disk, just as none can be made on exFAT. */
const withAlbumsOnAnotherDisk = (context: TestContext) =>
  setUp((folder) => mountDisk(context, join(folder, 'Albums'), 1));

describe.for([
  { kind: 'hard links', start: () => setUp(), links: 2 },
  { kind: 'copies', start: withAlbumsOnAnotherDisk, links: 1 },
])('made of $kind', ({ start, links }) => {
  test("a photo's file is found under the name it got, until the photo is trashed", async (context) => {
    const { library, shown } = await start(context);
    await add(library, 'one');
    const { id, versionId } = await add(library, 'namesake');
    expect(await library.fileOf(id)).toBe(shown('Camera/a (2).jpg'));
    await library.trash(id, versionId, 'deleted');
    expect(await library.fileOf(id)).toBeNull();
  });

  test('albums nest, a photo shows in each, and only a created album keeps an empty folder', async (context) => {
    const { library, folder, shown } = await start(context);
    const { id } = await add(library, 'one', 'a.jpg', '2015/Day 1');
    await library.join(id, 'Best', 'b.jpg');
    await library.changeAlbum({ id: 'create', from: null, to: '2015/Empty' });
    expect(albumsOf(folder)).toEqual({ '2015/Day 1/a.jpg': 'one', 'Best/b.jpg': 'one' });
    await library.changeAlbum({ id: 'rename', from: '2015', to: 'Years/2015' });
    expect(albumsOf(folder)).toEqual({ 'Years/2015/Day 1/a.jpg': 'one', 'Best/b.jpg': 'one' });
    await library.leave(id, ['Years/2015/Day 1']);
    expect([readdirSync(shown('')), readdirSync(shown('Years/2015'))]).toEqual([
      ['Best', 'Years'],
      ['Empty'],
    ]);
    await library.changeAlbum({ id: 'remove', from: 'Years', to: null });
    expect(readdirSync(shown(''))).toEqual(['Best']);
  });

  test('a protected photo shares no file with any of its albums, and is not copied again for them', async (context) => {
    const { library, folder, shown } = await start(context);
    const { id, versionId } = await add(library, 'one');
    await library.join(id, 'Before');
    await library.protect(versionId);
    const { ino } = statSync(shown());
    await library.join(id, 'After');
    await library.changeAlbum({ id: 'rename', from: 'Camera', to: 'Moved' });
    for (const album of ['Moved', 'After']) expect(statSync(shown(`${album}/a.jpg`)).ino).toBe(ino);
    expect(Object.keys(albumsOf(folder)).sort()).toEqual(['After/a.jpg', 'Before/a.jpg', 'Moved/a.jpg']);
    for (const path of Object.keys(albumsOf(folder))) writeInPlace(shown(path), 'reworked');
    expect(await textOf(library, versionId)).toBe('one');
  });

  test('a numbered namesake takes the plain name once that is free', async (context) => {
    const { library, shown } = await start(context);
    const { id, versionId } = await add(library, 'one');
    const namesake = await add(library, 'namesake');
    expect(await library.fileOf(namesake.id)).toBe(shown('Camera/a (2).jpg'));
    await library.trash(id, versionId, 'deleted');
    expect(await library.fileOf(namesake.id)).toBe(shown());
    expect(readdirSync(shown('Camera'))).toEqual(['a.jpg']);
    expect(readFileSync(shown(), 'utf8')).toBe('namesake');
  });

  test('each photo is a read-only file with its own mtime, even beside the same bytes', async (context) => {
    const { library, shown } = await start(context);
    for (const mtime of [MTIME, 0, -86_400]) await add(library, 'same', `${mtime}.jpg`, 'Camera', mtime);
    for (const mtime of [MTIME, 0, -86_400]) {
      const { mtimeMs, nlink, mode } = statSync(shown(`Camera/${mtime}.jpg`));
      expect([mtimeMs, nlink, mode & 0o222]).toEqual([mtime * 1000, links, 0]);
    }
  });

  test('the tree follows a move, an edit, a revert, the trash and a restore', async (context) => {
    const { library, folder, shown } = await start(context);
    const photo = await add(library, 'original');
    await library.move(photo.id, photo, { album: 'Trip', name: 'b.jpg' });
    expect(albumsOf(folder)).toEqual({ 'Trip/b.jpg': 'original' });
    expect(existsSync(shown('Camera'))).toBe(false);
    const { versionId } = await edit(library, photo, 'edit');
    expect(albumsOf(folder)).toEqual({ 'Trip/b.jpg': 'edit' });
    await library.promote(photo.versionId, versionId);
    expect(albumsOf(folder)).toEqual({ 'Trip/b.jpg': 'original' });
    await library.trash(photo.id, photo.versionId, 'deleted');
    expect(albumsOf(folder)).toEqual({});
    await library.promote(photo.versionId, photo.versionId);
    await library.separate(versionId);
    expect(albumsOf(folder)).toEqual({ 'Trip/b.jpg': 'original', 'Trip/b (2).jpg': 'edit' });
  });

  test('namesakes are all kept, whatever their case or content', async (context) => {
    const { library, folder } = await start(context);
    const files = [
      ['one', 'a.jpg'],
      ['two', 'a.jpg'],
      ['two', 'a.jpg'],
      ['', 'a.jpg'],
      ['upper', 'A.JPG'],
    ];
    await Promise.all(files.map(([bytes, name]) => add(library, bytes, name)));
    expect(Object.values(albumsOf(folder)).sort()).toEqual(['', 'one', 'two', 'two', 'upper']);
  });

  test('deleting or renaming there loses nothing, and verify puts a deleted file back', async (context) => {
    const { library, folder, shown } = await start(context);
    const photo = await add(library, 'one');
    await add(library, 'two', 'b.jpg', 'Trip');
    rmSync(shown('Camera'), { recursive: true });
    renameSync(shown('Trip/b.jpg'), shown('Trip/mine.jpg'));
    expect(await textOf(library, photo.versionId)).toBe('one');
    expect((await library.verify()).damaged).toEqual([]);
    expect(albumsOf(folder)).toEqual({ 'Camera/a.jpg': 'one', 'Trip/mine.jpg': 'two' });
  });

  test('a file that an editor saved over a photo outlives the photo', async (context) => {
    const { library, folder, shown } = await start(context);
    const photo = await add(library, 'original');
    writeFileSync(shown('saving'), 'reworked');
    renameSync(shown('saving'), shown());
    await library.verify();
    expect(albumsOf(folder)).toEqual({ 'Camera/a.jpg': 'reworked' });
    await library.trash(photo.id, photo.versionId, 'deleted');
    await library.purge([photo.versionId]);
    expect(albumsOf(folder)).toEqual({ 'Camera/a.jpg': 'reworked' });
  });

  test('a save of the same size is noticed, though it came in the same tick of the clock', async (context) => {
    const { library, folder, shown } = await start(context);
    await add(library, 'original');
    writeFileSync(shown('saving'), 'reworked');
    renameSync(shown('saving'), shown());
    const ledger = new Database(join(folder, '.albumen', 'albums.db'));
    const { changes } = ledger.prepare('update shown set ctime = ?').run(statSync(shown()).ctimeMs);
    ledger.close();
    expect(changes).toBe(1);
    await library.verify();
    expect(albumsOf(folder)).toEqual({ 'Camera/a.jpg': 'reworked' });
  });

  test('a file that was written to in place outlives the photo too', async (context) => {
    const { library, folder, shown } = await start(context);
    const photo = await add(library, 'original');
    writeInPlace(shown(), 'reworked');
    await library.trash(photo.id, photo.versionId, 'deleted');
    await library.purge([photo.versionId]);
    expect(albumsOf(folder)).toEqual({ 'Camera/a.jpg': 'reworked' });
  });

  test('the last good bytes stay when the stored file is lost', async (context) => {
    const { library, folder } = await start(context);
    const photo = await add(library, 'original');
    rmSync(originalsOf(folder)[0]);
    await library.trash(photo.id, photo.versionId, 'deleted');
    expect(albumsOf(folder)).toEqual({ 'Camera/a.jpg': 'original' });
  });

  test('a lost ledger is rebuilt without doubling any file', async (context) => {
    const { library, folder } = await start(context);
    await add(library, 'one');
    await add(library, 'two');
    await library.close();
    rmSync(join(folder, '.albumen', 'albums.db'));
    await openAt(folder);
    expect(albumsOf(folder)).toEqual({ 'Camera/a.jpg': 'one', 'Camera/a (2).jpg': 'two' });
  });
});

test('healing gives the photo its name and mtime back, and sets aside what was written over it', async () => {
  const { library, folder, shown } = await setUp();
  const photo = await add(library, 'original');
  writeInPlace(shown(), 'reworked');
  await heal(library, photo.versionId, 'original');
  expect(albumsOf(folder)).toEqual({ 'Camera/a.jpg': 'original' });
  expect(statSync(shown()).mtimeMs).toBe(MTIME * 1000);
  expect(treeOf(join(folder, 'Set aside'))).toEqual({ 'a.jpg': 'reworked' });
});

test('names that are not fit for a path stay inside their album', async () => {
  const { library, folder } = await setUp();
  const places = [
    ['..', '..'],
    ['../../up', '../a.jpg'],
    ['', ''],
    ['Camera', 'nul\0.jpg'],
    ['Camera', `${'я'.repeat(200)}.jpg`],
    ['Camera', 'a:b?\n.jpg'],
  ];
  for (const [album, name] of places) await add(library, 'x', name, album);
  expect(Object.keys(albumsOf(folder)).sort()).toEqual(
    [
      '_/_',
      '.._.._up/.._a.jpg',
      '_/_ (2)',
      'Camera/nul_.jpg',
      `Camera/${'я'.repeat(125)}~.jpg`,
      'Camera/a:b?\n.jpg',
    ].sort(),
  );
  expect(readdirSync(folder).sort()).toEqual(['.albumen', 'Albums']);
});

test("a person's own files are worked around, and never removed", async () => {
  const { library, folder, shown } = await setUp();
  mkdirSync(shown('Camera'), { recursive: true });
  writeFileSync(shown('Trip'), 'not a folder');
  writeFileSync(shown(), 'one');
  const before = albumsOf(folder);
  const photos = [
    await add(library, 'one', 'a.jpg', 'Camera', Math.round(statSync(shown()).mtimeMs / 1000)),
    await add(library, 'two', 'b.jpg', 'Trip'),
  ];
  expect(albumsOf(folder)).toEqual({ ...before, 'Trip (2)/b.jpg': 'two' });
  for (const { id, versionId } of photos) await library.trash(id, versionId, 'deleted');
  expect(albumsOf(folder)).toEqual(before);
});

test('a tree that cannot be written fails no commit, and catches up later', async () => {
  const { library, folder, shown } = await setUp((at) => symlinkSync('nowhere', join(at, 'Albums')));
  await add(library, 'one');
  rmSync(shown('.'));
  await library.cleanUp();
  expect(albumsOf(folder)).toEqual({ 'Camera/a.jpg': 'one' });
});

test('a library copied without its hard links keeps its tree in step', async () => {
  const { library, folder } = await setUp();
  const photo = await add(library, 'one');
  await library.close();
  const copy = scratch();
  cpSync(folder, copy, { recursive: true });
  await (await openAt(copy, { expectedId: library.id })).move(photo.id, photo, {
    album: 'Trip',
    name: 'a.jpg',
  });
  expect(albumsOf(copy)).toEqual({ 'Trip/a.jpg': 'one' });
});
