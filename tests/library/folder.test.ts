import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statfsSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { describe, expect, type TestContext, test } from 'vitest';
import type { Library } from '../../src/main/sync/library.ts';
import { treeOf } from '../support/files.ts';
import { mountDisk, scratch } from '../support/scratch.ts';
import { albumsOf, openAt, originalsOf } from './disk.ts';
import {
  add,
  asPhoto,
  bytesOf,
  commitOf,
  follow,
  outcomeOf,
  patterned,
  stageBytes,
  textOf,
} from './steps.ts';

const MIB = 1024 * 1024;

/** A closed library of one photo. */
async function existing(folder = join(scratch(), 'library')) {
  const library = await openAt(folder);
  const photo = await add(library, 'one');
  await library.close();
  return { folder, photo, id: library.id, inside: (name: string) => join(folder, '.albumen', name) };
}

describe('opening', () => {
  test('a library is created among other files, and opens again wherever it is moved', async () => {
    const first = scratch();
    writeFileSync(join(first, 'notes.txt'), 'mine');
    const { id, photo } = await existing(first);
    const moved = join(scratch(), 'moved');
    renameSync(first, moved);
    for (const expectedId of [id, null]) {
      const library = await openAt(moved, { expectedId });
      expect([library.id, library.location, await textOf(library, photo.versionId)]).toEqual([
        id,
        moved,
        'one',
      ]);
    }
    expect(readFileSync(join(moved, 'notes.txt'), 'utf8')).toBe('mine');
  });

  test('a missing, empty or different folder is never a fresh start', async () => {
    const [parent, other] = [scratch(), await existing()];
    const before = treeOf(other.folder);
    for (const folder of [join(parent, 'missing'), parent, other.folder]) {
      expect(await outcomeOf(openAt(folder, { expectedId: 'the one it was' }))).toBe('library-unavailable');
    }
    expect([readdirSync(parent), treeOf(other.folder)]).toEqual([[], before]);
  });

  test('a file where the folder should be is refused', async () => {
    const path = join(scratch(), 'file');
    writeFileSync(path, 'mine');
    expect(await outcomeOf(openAt(path))).toBe('library-unavailable');
  });

  test.for([
    ['library.db', null],
    ['library.db', ''],
    ['library.db', 'no database at all'],
    ['library.json', '{"form'],
  ])('a library whose %s is %j is refused, and left as it is', async ([name, text]) => {
    const { folder, inside } = await existing();
    if (text === null) rmSync(inside(name));
    else writeFileSync(inside(name), text);
    const before = treeOf(folder);
    expect(await outcomeOf(openAt(folder))).toBe('library-unavailable');
    expect(treeOf(folder)).toEqual(before);
  });

  test('originals that have lost their database do not get a new one', async () => {
    const { folder, inside } = await existing();
    for (const name of ['library.json', 'library.db']) rmSync(inside(name));
    expect(await outcomeOf(openAt(folder))).toBe('library-unavailable');
  });

  test('a library that lost only its marker is taken up again when asked to be', async () => {
    const { folder, id, photo, inside } = await existing();
    rmSync(inside('library.json'));
    const library = await openAt(folder);
    expect([library.id, (await follow(library)).photos]).toEqual([id, [photo]]);
  });

  test.for(['library.json', 'library.db', 'albums.db'])(
    'a newer %s is refused, and left as it is',
    async (name) => {
      const { folder, inside } = await existing();
      if (name.endsWith('.json')) writeFileSync(inside(name), '{"format":3}');
      else new Database(inside(name)).exec('PRAGMA user_version = 99').close();
      const before = treeOf(folder);
      expect(await outcomeOf(openAt(folder))).toBe('newer-format');
      expect(treeOf(folder)).toEqual(before);
    },
  );

  test('a library on a read-only disk is read, and nothing is written or started there', async (context) => {
    const disk = scratch();
    const { remount } = mountDisk(context, disk, 8);
    const { folder, photo } = await existing(join(disk, 'library'));
    remount('ro');
    const library = await openAt(folder);
    expect(await textOf(library, photo.versionId)).toBe('one');
    expect(await library.verify()).toMatchObject({ checked: 1, damaged: [] });
    for (const write of [add(library, 'two'), library.trash(photo.id, photo.versionId, 'deleted')])
      await expect(write).rejects.toThrow('is read-only');
    expect((await follow(library)).photos).toEqual([photo]);
    expect(await outcomeOf(openAt(join(disk, 'new')))).toBe('library-unavailable');
  });
});

describe('a folder that goes away while open', () => {
  /** Checks that every call fails once `lose` has run, and that none touches what is there then. */
  async function expectUnavailable(library: Library, lose: () => unknown) {
    const { id, versionId } = await add(library, 'one');
    const staged = await stageBytes(library, 'two');
    await lose();
    const contents = () =>
      existsSync(library.location) && [readdirSync(library.location), treeOf(library.location)];
    const before = contents();
    const calls = [
      staged.commit(commitOf(asPhoto())),
      stageBytes(library, 'three'),
      bytesOf(library, versionId),
      library.borrow(versionId, async () => {}),
      library.changes(null),
      library.trash(id, versionId, 'deleted'),
      library.verify(),
      library.cleanUp(),
    ];
    expect(await Promise.all(calls.map(outcomeOf))).toEqual(calls.map(() => 'library-unavailable'));
    await staged.release();
    await library.close();
    expect(contents()).toEqual(before);
  }

  test('by being removed', async () => {
    const folder = scratch();
    await expectUnavailable(await openAt(folder), () => rmSync(folder, { recursive: true }));
  });

  test('by being unmounted', async (context) => {
    const folder = scratch();
    const { unmount } = mountDisk(context, folder, 8);
    await expectUnavailable(await openAt(folder), unmount);
  });

  test('by being swapped for a copy of itself, leaving the real one unharmed', async () => {
    const [folder, aside] = [scratch(), join(scratch(), 'aside')];
    await expectUnavailable(await openAt(folder), () => {
      renameSync(folder, aside);
      cpSync(aside, folder, { recursive: true });
    });
    expect((await follow(await openAt(aside))).photos).toMatchObject([
      { versions: [{ state: 'current', damaged: false }] },
    ]);
  });

  test('in the middle of a read, which marks nothing as damaged', async () => {
    const [folder, aside] = [scratch(), join(scratch(), 'aside')];
    const library = await openAt(folder);
    const photo = await add(library, patterned(5 * MIB));
    const reading = library.read(photo.versionId)[Symbol.asyncIterator]();
    await reading.next();
    renameSync(folder, aside);
    mkdirSync(folder);
    expect(await outcomeOf(reading.next())).toBe('library-unavailable');
    renameSync(aside, folder);
    expect((await follow(library)).photos).toEqual([photo]);
  });
});

describe('a full disk', () => {
  async function onSmallDisk(context: TestContext) {
    const folder = scratch();
    mountDisk(context, folder, 8);
    const library = await openAt(folder);
    const photo = await add(library, 'one');
    const filler = join(folder, 'filler');
    return {
      library,
      photo,
      fill() {
        const { bavail, bsize } = statfsSync(folder);
        writeFileSync(filler, Buffer.alloc(bavail * bsize));
      },
      async expectRecovery() {
        expect((await follow(library)).photos).toEqual([photo]);
        expect([originalsOf(folder).length, albumsOf(folder)]).toEqual([1, { 'Camera/a.jpg': 'one' }]);
        rmSync(filler, { force: true });
        expect(await textOf(library, (await add(library, 'two')).versionId)).toBe('two');
      },
    };
  }

  test('refuses a file that cannot fit before reading any of it', async (context) => {
    const { library, expectRecovery } = await onSmallDisk(context);
    const untouchable = { [Symbol.asyncIterator]: () => expect.unreachable() };
    expect(await outcomeOf(library.stage(untouchable, 9 * MIB))).toBe('library-full');
    await expectRecovery();
  });

  test('leaves nothing of a file that it fills up under', async (context) => {
    const { library, fill, expectRecovery } = await onSmallDisk(context);
    async function* bytes() {
      yield patterned(MIB + 1);
      fill();
      yield patterned(MIB - 1);
    }
    expect(await outcomeOf(library.stage(bytes(), 2 * MIB))).toBe('library-full');
    await expectRecovery();
  });

  test('records nothing when only the database has no room', async (context) => {
    const { library, fill, expectRecovery } = await onSmallDisk(context);
    const staged = await stageBytes(library, 'two');
    fill();
    expect(await outcomeOf(staged.commit(commitOf(asPhoto())))).toBe('library-full');
    await staged.release();
    await expectRecovery();
  });

  test('that the library filled can still have its trash emptied', async (context) => {
    const { library, photo } = await onSmallDisk(context);
    let outcome = 'succeeded';
    while (outcome === 'succeeded') outcome = await outcomeOf(add(library, patterned(20_000)));
    expect(outcome).toBe('library-full');
    await library.trash(photo.id, photo.versionId, 'deleted');
    expect((await library.purge([photo.versionId])).purged).toBe(1);
  });
});
