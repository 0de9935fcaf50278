import { expect, test } from 'vitest';
import { BLOCK_SIZE } from '../../../src/store/core/objects.ts';
import { sha256 } from '../../support/files.ts';
import {
  add,
  asPhoto,
  bytesOf,
  chunked,
  commitOf,
  contentText,
  follow,
  latest,
  MTIME,
  outcomeOf,
  patterned,
  send,
  stageBytes,
  TAKEN,
  textOf,
} from '../steps.ts';
import type { Abilities } from './subject.ts';
import { type SetUp, testIf } from './subject.ts';

export function commitContract(setUp: SetUp, can: Abilities) {
  test('a committed photo is described the same by its receipt and to another computer', async () => {
    const { library, clock, open } = await setUp();
    const receipt = await send(library, 'one', commitOf(asPhoto()));
    const { versionId } = receipt;
    const version = {
      id: versionId,
      state: 'current',
      sha256: sha256('one'),
      size: 3,
      mtime: MTIME,
      width: 40,
      height: 30,
      createdAt: clock.time,
      source: 'Pixel',
      damaged: false,
      trash: null,
      pins: [],
    };
    expect(receipt).toEqual({
      photo: {
        id: expect.any(String),
        album: 'Camera',
        ...(can.mergesEqualFiles && { albums: ['Camera'] }),
        name: 'a.jpg',
        ...TAKEN,
        versionId,
        versions: [version],
        restores: 0,
      },
      versionId,
      checksum: sha256('one'),
      conflict: false,
    });
    const other = await open();
    expect(other.id).toBe(library.id);
    expect((await follow(other)).photos).toEqual([receipt.photo]);
    expect(await other.borrow(versionId, contentText)).toBe('one');
  });

  test.for([0, 1, BLOCK_SIZE - 1, BLOCK_SIZE, BLOCK_SIZE + 1, 2 * BLOCK_SIZE])(
    '%i bytes come back exactly',
    async (size) => {
      const { library } = await setUp();
      const bytes = patterned(size);
      const staged = await stageBytes(library, bytes);
      if (library.capabilities.hashesWhileStaging) expect(staged.sha256).toBe(sha256(bytes));
      const { checksum, versionId } = await staged
        .commit(commitOf(asPhoto()))
        .finally(() => staged.release());
      expect([checksum, sha256(await bytesOf(library, versionId))]).toEqual([sha256(bytes), sha256(bytes)]);
    },
  );

  test('a name and an album stay exact, whatever is in them', async () => {
    const { library } = await setUp();
    const place = { album: '../Ёж\'s/ "trip"; --', name: `-$(x) 😀\n\0:*?${'é'.repeat(300)}.JPG ` };
    // A library that cannot rename tells a file's type by its name. Immich takes no NUL, which no file has.
    if (!can.renames) place.name = place.name.trim().replace('\0', '');
    expect(await latest(library, await add(library, 'one', place.name, place.album))).toMatchObject(place);
  });

  test('staged bytes can be read, are seen by no one else, and go when released', async () => {
    const { library, stored } = await setUp();
    const staged = await stageBytes(library, 'one');
    expect(await contentText(staged.content)).toBe('one');
    expect((await follow(library)).photos).toEqual([]);
    await staged.release();
    expect(await stored()).toEqual([]);
  });

  test('a source that fails gives its own error, and nothing is kept', async () => {
    const { library, stored } = await setUp();
    const failure = Object.assign(new Error('The card is full'), { code: 'ENOSPC' });
    async function* failing() {
      yield patterned(BLOCK_SIZE);
      throw failure;
    }
    await expect(library.stage(failing(), BLOCK_SIZE)).rejects.toBe(failure);
    expect(await stored()).toEqual([]);
  });

  test.for([2, 4])('3 bytes announced as %i are refused', async (size) => {
    const { library, stored } = await setUp();
    expect(await outcomeOf(library.stage(chunked('one'), size))).toBe('stale');
    expect(await stored()).toEqual([]);
  });

  test('an operation commits once, however often and from wherever it is sent', async () => {
    const { library, open, stored } = await setUp();
    const other = await open();
    const commit = commitOf(asPhoto());
    expect(await library.receipt(commit.operationId)).toBeNull();
    const [first, ...repeats] = await Promise.all(
      [library, other, library].map((each) => send(each, 'one', commit)),
    );
    repeats.push(await send(library, 'other bytes', commit), await other.receipt(commit.operationId));
    expect(repeats).toEqual([first, first, first, first]);
    expect((await follow(library)).photos).toHaveLength(1);
    expect(await stored()).toEqual([sha256('one')]);
  });

  test('the same staged bytes can repeat their commit, but cannot make a second one', async () => {
    const { library } = await setUp();
    const staged = await stageBytes(library, 'one');
    const commit = commitOf(asPhoto());
    const receipt = await staged.commit(commit);
    expect(await staged.commit(commit)).toEqual(receipt);
    expect(await outcomeOf(staged.commit(commitOf(asPhoto())))).toBe('misuse');
    await staged.release();
    expect(await textOf(library, receipt.versionId)).toBe('one');
  });

  testIf(!can.mergesEqualFiles)(
    'the same bytes twice are two photos, and purging one leaves the other',
    async () => {
      const { library } = await setUp();
      const [one, two] = [await add(library, 'same'), await add(library, 'same')];
      await library.trash(one.id, one.versionId, 'deleted');
      await library.purge([one.versionId]);
      expect(await textOf(library, two.versionId)).toBe('same');
    },
  );

  testIf(can.mergesEqualFiles)(
    'the same bytes twice are one photo, which leaves any album but its last',
    async () => {
      const { library } = await setUp();
      const photo = await add(library, 'same');
      expect(await add(library, 'same', 'b.jpg', 'Trip')).toEqual({ ...photo, albums: ['Camera', 'Trip'] });
      for (const _ of [1, 2]) await library.join(photo.id, 'Best');
      for (const _ of [1, 2]) expect(await library.leave(photo.id, ['Camera', 'Trip'])).toBe(true);
      expect(await library.leave(photo.id, ['Best'])).toBe(false);
      expect(await latest(library, photo)).toEqual({ ...photo, album: 'Best', albums: ['Best'] });
    },
  );

  testIf(!can.renames)('a move changes the album alone, and is stale from anywhere else', async () => {
    const { library } = await setUp();
    const photo = await add(library, 'one');
    for (const _ of [1, 2]) await library.move(photo.id, photo, { album: 'Trip', name: 'b.jpg' });
    expect(await outcomeOf(library.move(photo.id, photo, { album: 'Best', name: 'b.jpg' }))).toBe('stale');
    expect(await latest(library, photo)).toMatchObject({ id: photo.id, album: 'Trip', name: 'a.jpg' });
  });

  test('a refused commit does not disturb those made at the same moment', async () => {
    const { library, stored } = await setUp();
    const nowhere = commitOf({ kind: 'version', photoId: 'unknown', baseVersion: 'unknown', captured: null });
    const calls = [add(library, 'one'), send(library, 'two', nowhere), add(library, 'three')];
    expect(await Promise.all(calls.map(outcomeOf))).toEqual(['succeeded', 'stale', 'succeeded']);
    expect((await stored()).sort()).toEqual([sha256('one'), sha256('three')].sort());
  });

  testIf(can.renames)(
    'a move keeps the id and the bytes, and is stale from anywhere else or from the trash',
    async () => {
      const { library } = await setUp();
      const photo = await add(library, 'one');
      const [to, elsewhere] = [
        { album: 'Trip', name: 'b.jpg' },
        { album: 'Trip', name: 'c.jpg' },
      ];
      await library.move(photo.id, photo, to);
      await library.move(photo.id, photo, to);
      expect(await outcomeOf(library.move(photo.id, photo, elsewhere))).toBe('stale');
      expect(await latest(library, photo)).toEqual({ ...photo, ...to });
      await library.trash(photo.id, photo.versionId, 'deleted');
      expect(await outcomeOf(library.move(photo.id, to, elsewhere))).toBe('stale');
    },
  );
}
