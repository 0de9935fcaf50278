import pLimit from 'p-limit';
import { expect, test } from 'vitest';
import { PAGE_SIZE } from '../../../src/store/core/feed.ts';
import { add, follow, PIN } from '../steps.ts';
import type { Abilities } from './subject.ts';
import { type SetUp, testIf } from './subject.ts';

export function feedContract(setUp: SetUp, can: Abilities) {
  test('a cursor gives each later change once, to any handle', async () => {
    const { library, open } = await setUp();
    const start = await library.changes(null);
    expect(start).toMatchObject({ photos: [], more: false, reset: true });
    const photo = await add(library, 'one');
    const next = await (await open()).changes(start.cursor);
    expect(next).toMatchObject({ photos: [photo], more: false, reset: false });
    expect(await library.changes(next.cursor)).toEqual({ ...next, photos: [] });
  });

  test("a garbled cursor, or another library's, starts over", async () => {
    const [{ library }, other] = [await setUp(), await setUp()];
    const photo = await add(library, 'one');
    const cursors = ['', 'nonsense', (await follow(other.library)).cursor];
    await add(other.library, 'two');
    for (const cursor of [...cursors, (await follow(other.library)).cursor]) {
      expect(await library.changes(cursor)).toMatchObject({ photos: [photo], reset: true });
    }
  });

  testIf(can.history)('a rollback is noticed, even once the library has grown past the cursor', async () => {
    const { library, open, backUp } = await setUp();
    await add(library, 'kept');
    const older = (await follow(library)).cursor;
    const rollBack = await backUp();
    const before = await open();
    await add(before, 'lost');
    const { cursor } = await follow(before);
    await rollBack();
    const after = await open();
    for (const count of [1, 2, 3]) {
      const page = await after.changes(cursor);
      expect([page.reset, page.photos.length]).toEqual([true, count]);
      await add(after, `new ${count}`);
    }
    expect((await after.changes(older)).reset).toBe(false);
  });

  testIf(!can.history)('a rollback shows as changes to the photos that it touched', async () => {
    const { library, clock, backUp } = await setUp();
    const trashed = await add(library, 'trashed');
    await library.trash(trashed.id, trashed.versionId, 'deleted');
    const rollBack = await backUp();
    clock.time++;
    await library.promote(trashed.versionId, trashed.versionId);
    const lost = await add(library, 'lost');
    const { cursor } = await follow(library);
    await rollBack();
    const { photos } = await follow(library, cursor);
    expect(Object.fromEntries(photos.map(({ id, versions }) => [id, versions[0].state]))).toEqual({
      [trashed.id]: 'trashed',
      [lost.id]: 'purged',
    });
  });

  testIf(can.history)(
    'a long listing comes in pages, and misses nothing that changes or is rolled back meanwhile',
    async () => {
      const { library, open, backUp } = await setUp();
      const first = await add(library, 'first');
      await pLimit(32).map(Array(PAGE_SIZE).keys(), (index) => add(library, '', `${index}.jpg`));
      const rollBack = await backUp();
      const before = await open();
      await before.pin(first.versionId, PIN, { live: true });
      const page = await before.changes(null);
      expect([page.photos.length, page.more]).toEqual([PAGE_SIZE, true]);
      const [seen] = page.photos;
      await before.trash(seen.id, seen.versionId, 'deleted');
      expect(await before.changes(page.cursor)).toMatchObject({
        photos: [{ id: first.id }, { id: seen.id }],
        more: false,
        reset: false,
      });
      await rollBack();
      expect((await (await open()).changes(page.cursor)).reset).toBe(true);
    },
  );
}
