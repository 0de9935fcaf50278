import { mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exportPhotos } from '../../src/main/library/export.ts';
import { AlbumenError } from '../../src/shared/errors.ts';
import { treeOf } from '../support/files.ts';
import { MemoryLibrary } from '../support/memory-library.ts';
import { mountDisk, scratch } from '../support/scratch.ts';
import { add, chunked, MTIME, outcomeOf, patterned } from './steps.ts';

function setUp() {
  const memory = new MemoryLibrary();
  return { memory, library: memory.open(), dir: join(scratch(), 'new', 'export') };
}

test('photos become plain files with their mtimes, inside the folder whatever their names', async () => {
  const { library, dir } = setUp();
  const photos = [await add(library, 'one'), await add(library, '', '../b.jpg', '..', 5)];
  const progress: string[] = [];
  const result = await exportPhotos(library, photos, dir, (done, total) => progress.push(`${done}/${total}`));
  expect([result, progress]).toEqual([{ exported: 2, files: 2, size: 3, failed: [] }, ['1/2', '2/2']]);
  expect(treeOf(dir)).toEqual({ 'Camera/a.jpg': 'one', '_/.._b.jpg': '' });
  expect(
    Object.keys(treeOf(dir))
      .sort()
      .map((path) => statSync(join(dir, path)).mtimeMs),
  ).toEqual([MTIME * 1000, 5000]);
});

test('namesakes and files already there are all kept, and a second run adds nothing', async () => {
  const { library, dir } = setUp();
  const photos = [await add(library, 'one'), await add(library, 'two'), await add(library, 'two')];
  mkdirSync(join(dir, 'Camera'), { recursive: true });
  writeFileSync(join(dir, 'Camera', 'a.jpg'), 'own');
  for (const order of [photos, photos.toReversed()]) {
    expect((await exportPhotos(library, order, dir)).exported).toBe(3);
    expect(treeOf(join(dir, 'Camera'))).toEqual({
      'a.jpg': 'own',
      'a (2).jpg': 'one',
      'a (3).jpg': 'two',
      'a (4).jpg': 'two',
    });
  }
});

test('a damaged photo is named, leaves no file, and does not stop the rest', async () => {
  const { memory, library, dir } = setUp();
  const photos = [await add(library, 'one'), await add(library, 'two', 'b.jpg')];
  memory.damage(photos[0].versionId, 'altered');
  expect(await exportPhotos(library, photos, dir)).toEqual({
    exported: 1,
    files: 1,
    size: 3,
    failed: [{ album: 'Camera', name: 'a.jpg', reason: expect.stringContaining('altered') }],
  });
  expect(treeOf(dir)).toEqual({ 'Camera/b.jpg': 'two' });
});

test('wrong bytes are caught even from a library that does not check them', async () => {
  const { library, dir } = setUp();
  const { failed } = await exportPhotos(
    { ...library, read: () => chunked('two') },
    [await add(library, 'one')],
    dir,
  );
  expect([failed.length, treeOf(dir)]).toEqual([1, {}]);
});

test('what a killed export left is cleared by the next', async () => {
  const { library, dir } = setUp();
  const photo = await add(library, 'one', 'a.jpg');
  mkdirSync(join(dir, 'Camera'), { recursive: true });
  writeFileSync(join(dir, 'Camera', `.albumen-${photo.versionId}.tmp`), 'a longer part');
  await exportPhotos(library, [photo], dir);
  expect(readdirSync(join(dir, 'Camera'))).toEqual(['a.jpg']);
  expect(treeOf(dir)).toEqual({ 'Camera/a.jpg': 'one' });
});

test('a photo that does not fit on the disk leaves no part behind', async (context) => {
  const { library, dir } = setUp();
  mountDisk(context, dir, 1);
  const { failed } = await exportPhotos(library, [await add(library, patterned(2_000_000))], dir);
  expect([failed[0].reason, treeOf(dir)]).toEqual([expect.stringContaining('is full'), {}]);
});

test('a disk that is unmounted stops the export, and the disk beneath is not written to', async (context) => {
  const { library, dir } = setUp();
  const { unmount } = mountDisk(context, dir, 4);
  // More than are written at once.
  const photos = await Promise.all(Array.from({ length: 700 }, (_, n) => add(library, `${n}`, `${n}.jpg`)));
  const { exported, failed, stopped } = await exportPhotos(
    library,
    photos,
    dir,
    (done) => done === 1 && unmount(),
  );
  expect(stopped?.message).toContain('is no longer there');
  expect([exported + failed.length, new Set(failed.map(({ reason }) => reason)).size]).toEqual([700, 1]);
  // Those already under way may have got as far as the new disk.
  expect(Object.keys(treeOf(dir)).length).toBeLessThan(4);
});

test('a library that goes away, or a folder that cannot be made, stops the export', async () => {
  const { library, dir } = setUp();
  const photos = [await add(library, 'one')];
  const read = () => {
    throw new AlbumenError('library-unavailable', 'Gone.', 'Connect it.');
  };
  expect(await outcomeOf(exportPhotos({ ...library, read }, photos, dir))).toBe('library-unavailable');
  writeFileSync(join(dir, 'file'), '');
  expect(await outcomeOf(exportPhotos(library, photos, join(dir, 'file')))).toBe('misuse');
});
