import { expect, test } from 'vitest';
import { createdAlbums } from '../../../src/shared/album-path.ts';
import { entriesOf } from '../../../src/shared/photo.ts';
import { add, latest, outcomeOf } from '../steps.ts';
import type { SetUp } from './subject.ts';

/** For a library that keeps a tree of albums, in which each entry has its own name. */
export function albumContract(setUp: SetUp) {
  const places = async (library, photo) =>
    entriesOf(await latest(library, photo)).map(({ album, name }) => `${album}/${name}`);

  test('a photo is stored once for all its albums, and leaves any but its last', async () => {
    const { library, stored } = await setUp();
    const photo = await add(library, 'one');
    for (const name of ['b.jpg', 'ignored.jpg']) await library.join(photo.id, 'Best', name);
    await library.join(photo.id, '2024/Trip');
    expect(await places(library, photo)).toEqual(['Camera/a.jpg', 'Best/b.jpg', '2024/Trip/a.jpg']);
    expect(await stored()).toHaveLength(1);
    for (const _ of [1, 2]) expect(await library.leave(photo.id, ['Camera', '2024/Trip'])).toBe(true);
    expect(await library.leave(photo.id, ['Best'])).toBe(false);
    expect(await latest(library, photo)).toEqual({ ...photo, album: 'Best', name: 'b.jpg' });
    await library.trash(photo.id, photo.versionId, 'deleted');
    expect(await outcomeOf(library.join(photo.id, 'Camera'))).toBe('stale');
  });

  test('a date is changed only from the one that the photo has', async () => {
    const { library } = await setUp();
    const photo = await add(library, 'one');
    const from = { takenAt: photo.takenAt, takenOffset: photo.takenOffset };
    const to = { takenAt: '2001-02-03T04:05:06', takenOffset: '-04:00' };
    for (const _ of [1, 2]) await library.redate(photo.id, from, to);
    expect(await outcomeOf(library.redate(photo.id, from, { ...to, takenOffset: null }))).toBe('stale');
    expect(await latest(library, photo)).toEqual({ ...photo, ...to });
  });

  test('a move changes one entry, and keeps the name that the photo has where it arrives', async () => {
    const { library } = await setUp();
    const photo = await add(library, 'one');
    await library.join(photo.id, 'Hers');
    const [before, after] = ['a.jpg', 'mine.jpg'].map((name) => ({ album: 'Hers', name }));
    for (const _ of [1, 2]) await library.move(photo.id, before, after);
    expect(await places(library, photo)).toEqual(['Camera/a.jpg', 'Hers/mine.jpg']);
    expect(await outcomeOf(library.move(photo.id, before, { album: 'Trip', name: 'a.jpg' }))).toBe('stale');
    await library.move(photo.id, photo, before);
    expect(await places(library, photo)).toEqual(['Hers/mine.jpg']);
  });

  test('a rename takes subalbums, empty ones and the trash along, once, and nothing else', async () => {
    const { library } = await setUp();
    const photos = [];
    for (const album of ['a/b', 'a/b/b', 'a/bc']) photos.push(await add(library, album, 'x.jpg', album));
    await library.join(photos[0].id, 'Best');
    await library.trash(photos[1].id, photos[1].versionId, 'deleted');
    await library.changeAlbum({ id: 'create', from: null, to: 'a/b/Empty' });
    const { cursor } = await library.changes(null);
    expect(await outcomeOf(library.changeAlbum({ id: 'inwards', from: 'a', to: 'a/c' }))).toBe('misuse');
    for (const _ of [1, 2]) await library.changeAlbum({ id: 'rename', from: 'a/b', to: 'a' });
    expect(await Promise.all(photos.map((photo) => places(library, photo)))).toEqual([
      ['a/x.jpg', 'Best/x.jpg'],
      ['a/b/x.jpg'],
      ['a/bc/x.jpg'],
    ]);
    expect(createdAlbums((await library.changes(cursor)).albumChanges)).toEqual(['a/Empty']);
    await library.changeAlbum({ id: 'remove', from: 'a/Empty', to: null });
    expect(createdAlbums((await library.changes(null)).albumChanges)).toEqual([]);
  });
}
