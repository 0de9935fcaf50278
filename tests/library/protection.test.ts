import { execFileSync, spawnSync } from 'node:child_process';
import {
  closeSync,
  linkSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statfsSync,
  statSync,
  truncateSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { describe, expect, onTestFinished, type TestContext, test } from 'vitest';
import { openSecondCopy } from '../../src/main/library/copies/open-second-copy.ts';
import { mountDisk, scratch } from '../support/scratch.ts';
import { albumsOf, openAt, originalsOf, writeInPlace } from './disk.ts';
import { add, edit, follow, MTIME, outcomeOf, textOf } from './steps.ts';

const PIN = { phoneId: 'phone', path: 'DCIM/Camera/a.jpg', previewSha256: 'a'.repeat(64), previewSize: 1 };
const MiB = 1024 * 1024;

/** A library with one photo, on a disk in memory unless given another: hard links, and no clones. */
async function setUp(context: TestContext, { bytes = 'original', folder = '' } = {}) {
  if (!folder) {
    folder = scratch();
    mountDisk(context, folder, 32);
  }
  const library = await openAt(folder);
  const photo = await add(library, bytes);
  const shown = (path = 'Camera/a.jpg') => join(folder, 'Albums', path);
  const free = () => library.pin(photo.versionId, PIN, { live: true });
  return { folder, library, photo, shown, free, ledger: join(folder, '.albumen', 'albums.db') };
}

function cloningDisk({ skip }: TestContext) {
  const [image, folder] = [join(scratch(), 'image'), scratch()];
  writeFileSync(image, '');
  truncateSync(image, 300 * MiB);
  const mounted =
    spawnSync('mkfs.xfs', ['-m', 'reflink=1', image]).status === 0 &&
    spawnSync('mount', ['-o', 'loop', image, folder]).status === 0;
  skip(!mounted && !process.env.CI, 'An XFS disk needs root on Linux, and xfsprogs');
  onTestFinished(() => void execFileSync('umount', ['--lazy', folder]));
  return folder;
}

function fill(folder: string, leaving: number) {
  const { bavail, bsize } = statfsSync(folder);
  writeFileSync(join(folder, 'filler'), Buffer.alloc(bavail * bsize - leaving));
  return () => rmSync(join(folder, 'filler'));
}

/** Leaves a closed library as the first release did: every file a link, and the first ledger. */
function asReleased(folder: string) {
  const ledger = new Database(join(folder, '.albumen', 'albums.db'));
  ledger.exec(
    'drop table protections; drop table found; alter table progress drop column mode; pragma user_version = 1',
  );
  for (const { path, object } of ledger.prepare<[], Record<string, string>>('select * from shown').all()) {
    rmSync(join(folder, 'Albums', path));
    linkSync(
      originalsOf(folder).find((each) => each.endsWith(object)),
      join(folder, 'Albums', path),
    );
  }
  ledger.close();
}

describe('a save into Albums', () => {
  test('leaves a freed original whole, with its time and read-only', async (context) => {
    const { library, folder, photo, shown, free } = await setUp(context);
    expect(statSync(shown()).nlink).toBe(2);
    await free();
    writeInPlace(shown(), 'reworked');
    expect(await textOf(library, photo.versionId)).toBe('original');
    const { mode, mtimeMs } = statSync(originalsOf(folder)[0]);
    expect([mode & 0o222, mtimeMs]).toEqual([0, MTIME * 1000]);
    await library.verify();
    expect(albumsOf(folder)).toEqual({ 'Camera/a.jpg': 'reworked' });
  });

  test('leaves it whole through a link that was moved away beforehand', async (context) => {
    const { library, folder, photo, shown, free } = await setUp(context);
    renameSync(shown(), join(folder, 'mine.jpg'));
    await free();
    writeInPlace(join(folder, 'mine.jpg'), 'reworked');
    expect(await textOf(library, photo.versionId)).toBe('original');
  });

  test('leaves it whole after a move, the trash, a repair and the end of the pin', async (context) => {
    const { library, photo, shown, free } = await setUp(context);
    await free();
    await library.unpin(photo.versionId, PIN);
    await library.move(photo.id, photo, { album: 'Trip', name: 'a.jpg' });
    expect(statSync(shown('Trip/a.jpg')).nlink).toBe(1);
    await library.trash(photo.id, photo.versionId, 'deleted');
    await library.promote(photo.versionId, photo.versionId);
    rmSync(shown('Trip/a.jpg'));
    await library.verify();
    writeInPlace(shown('Trip/a.jpg'), 'reworked');
    expect(await textOf(library, photo.versionId)).toBe('original');
  });

  test.for(['reverted to', 'back from the trash'])(
    'leaves a version whole that is %s',
    async (how, context) => {
      const { library, photo, shown } = await setUp(context);
      if (how === 'reverted to')
        await library.promote(photo.versionId, (await edit(library, photo, 'edit')).versionId);
      else {
        await library.trash(photo.id, photo.versionId, 'vanished');
        await library.promote(photo.versionId, photo.versionId);
      }
      writeInPlace(shown(), 'reworked');
      expect(await textOf(library, photo.versionId)).toBe('original');
    },
  );

  test('leaves a version whole that was protected without a pin', async (context) => {
    const { library, photo, shown } = await setUp(context);
    await library.protect(photo.versionId);
    writeInPlace(shown(), 'reworked');
    expect(await textOf(library, photo.versionId)).toBe('original');
    expect(await outcomeOf(library.protect('unknown'))).toBe('stale');
  });

  test('that comes just before the pin has the pin refused, and the damage recorded', async (context) => {
    const { library, shown, free } = await setUp(context);
    writeInPlace(shown(), 'reworked');
    expect(await outcomeOf(free())).toBe('damaged');
    expect((await follow(library)).photos[0].versions).toMatchObject([{ damaged: true, pins: [] }]);
  });
});

test('with no room for the copy the pin is refused, but a preview that is found is still pinned', async (context) => {
  const bytes = 'x'.repeat(4 * MiB);
  const { library, folder, photo, shown, free } = await setUp(context, { bytes });
  const makeRoom = fill(folder, 4 * MiB);
  await expect(free()).rejects.toMatchObject({
    code: 'library-full',
    message: expect.stringMatching(/Albums/),
  });
  expect((await follow(library)).photos[0].versions[0].pins).toEqual([]);
  expect(await library.protectionRoom()).toMatchObject({ pending: 0 });

  await library.pin(photo.versionId, PIN, { live: false });
  await library.verify();
  expect(await library.protectionRoom()).toMatchObject({ pending: bytes.length });
  makeRoom();
  await library.verify();
  expect(statSync(shown()).nlink).toBe(1);
  expect(await library.protectionRoom()).toMatchObject({ pending: 0 });
});

test('a released library is converted in the background, where a phone has only the preview', async (context) => {
  const { library, folder, shown, free } = await setUp(context);
  await add(library, 'on the phone', 'b.jpg');
  await free();
  await library.close();
  asReleased(folder);
  await (await openAt(folder)).cleanUp();
  await expect.poll(() => statSync(shown()).nlink).toBe(1);
  expect(statSync(shown('Camera/b.jpg')).nlink).toBe(2);
  expect(albumsOf(folder)).toEqual({ 'Camera/a.jpg': 'original', 'Camera/b.jpg': 'on the phone' });
});

test('a second copy keeps its links until it is used as the library', async (context) => {
  const { library, folder, free } = await setUp(context);
  await free();
  const copy = scratch();
  mountDisk(context, copy, 32);
  const second = await openSecondCopy({
    location: copy,
    expectedId: null,
    create: true,
    library,
    stateDir: folder,
  });
  await second.update(library).finally(() => second.close());
  const links = () => statSync(join(copy, 'Albums/Camera/a.jpg')).nlink;
  expect(links()).toBe(2);
  await (await openAt(copy)).cleanUp();
  await expect.poll(links).toBe(1);
});

describe('on a disk that can clone', () => {
  test('no file is a link, and none takes room', async (context) => {
    const bytes = 'x'.repeat(16 * MiB);
    const folder = cloningDisk(context);
    const before = statfsSync(folder);
    const { library, photo, shown, free } = await setUp(context, { folder, bytes });
    expect(statSync(shown()).nlink).toBe(1);
    await free();
    expect((before.bfree - statfsSync(folder).bfree) * before.bsize).toBeLessThan(bytes.length * 1.5);
    expect(await library.protectionRoom()).toBeNull();
    writeInPlace(shown(), 'reworked');
    expect((await textOf(library, photo.versionId)) === bytes).toBe(true);
  });

  test("all of a released library's links become clones", async (context) => {
    const { library, folder, shown } = await setUp(context, { folder: cloningDisk(context) });
    await library.close();
    asReleased(folder);
    await (await openAt(folder)).cleanUp();
    await expect.poll(() => statSync(shown()).nlink).toBe(1);
  });
});

describe('the mode', () => {
  test('links gives the room back and takes no more, until it is changed again', async (context) => {
    const { library, folder, shown, free } = await setUp(context);
    await free();
    await library.setAlbumsMode('links');
    await free();
    expect([statSync(shown()).nlink, await library.protectionRoom()]).toEqual([2, null]);
    await library.setAlbumsMode('protected');
    await expect.poll(() => statSync(shown()).nlink).toBe(1);
    expect(albumsOf(folder)).toEqual({ 'Camera/a.jpg': 'original' });
  });

  test("off removes Albumen's files and no others, for every process, until it is changed again", async (context) => {
    const { library, folder, photo, shown, free } = await setUp(context);
    const other = await openAt(folder);
    await add(library, 'two', 'b.jpg');
    await free();
    writeFileSync(shown('Camera/mine.jpg'), 'mine');
    await library.setAlbumsMode('off');
    await add(other, 'three', 'c.jpg');
    expect(albumsOf(folder)).toEqual({ 'Camera/mine.jpg': 'mine' });
    expect([await library.fileOf(photo.id), await library.protectionRoom()]).toEqual([null, null]);
    await library.setAlbumsMode('protected');
    expect(['a', 'b', 'c'].map((name) => statSync(shown(`Camera/${name}.jpg`)).nlink)).toEqual([1, 2, 2]);
  });
});

describe('a damaged albums.db', () => {
  function overwrite(file: string, from: number, length: number) {
    const descriptor = openSync(file, 'r+');
    writeSync(descriptor, Buffer.alloc(length, 0xff), 0, length, from);
    closeSync(descriptor);
  }
  function overwriteTable(file: string, name: string) {
    const ledger = new Database(file);
    const page = Number(
      ledger.prepare('select rootpage from sqlite_schema where name = ?').pluck().get(name),
    );
    ledger.close();
    overwrite(file, (page - 1) * 4096, 4096);
  }
  const harms: Record<string, (file: string) => void> = {
    zeroed: (file) => writeFileSync(file, Buffer.alloc(statSync(file).size)),
    'cut short': (file) => truncateSync(file, 5000),
    'with a bad schema': (file) => overwrite(file, 100, 3996),
    'with a bad cursor': (file) => overwriteTable(file, 'progress'),
    'with a bad list of files': (file) => overwriteTable(file, 'shown'),
  };

  test.for(Object.keys(harms))('%s is kept, and rebuilt unasked', async (harm, context) => {
    const { library, folder, photo, free, ledger } = await setUp(context);
    const linked = await add(library, 'namesake');
    await free();
    await library.close();
    harms[harm](ledger);
    const damaged = readFileSync(ledger);

    const [again, other] = [await openAt(folder), await openAt(folder)];
    // Only a pass over every photo is sure to meet the damage.
    if (harm === 'with a bad list of files') await again.verify();
    await again.move(linked.id, linked, { album: 'Trip', name: 'b.jpg' });
    expect(albumsOf(folder)).toEqual({ 'Camera/a.jpg': 'original', 'Trip/b.jpg': 'namesake' });
    await other.trash(photo.id, photo.versionId, 'deleted');
    expect(albumsOf(folder)).toEqual({ 'Trip/b.jpg': 'namesake' });
    const kept = readdirSync(join(folder, '.albumen')).filter((name) => /damaged(-\d+)?$/.test(name));
    expect(kept).toEqual(['albums.db.damaged']);
    expect(readFileSync(`${ledger}.damaged`).equals(damaged)).toBe(true);
  });
});
