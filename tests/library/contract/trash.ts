import { expect, test } from 'vitest';
import { DAY } from '../../../src/store/core/clock.ts';
import { sha256 } from '../../support/files.ts';
import { add, bytesOf, edit, follow, latest, outcomeOf, PIN, statesOf, textOf } from '../steps.ts';
import type { Abilities } from './subject.ts';
import { type SetUp, testIf } from './subject.ts';

export function trashContract(setUp: SetUp, can: Abilities) {
  test('a photo goes with all its versions, and comes back with those that went with it', async () => {
    const { library, clock } = await setUp();
    const photo = await add(library, 'retired');
    const head = await edit(library, (await edit(library, photo, 'history')).photo, 'head');
    await edit(library, photo, 'rival');
    await library.retire(photo.versionId, 'replaced');
    const trashedAt = ++clock.time;
    await library.trash(photo.id, head.versionId, 'deleted');
    clock.time++;
    await library.trash(photo.id, head.versionId, 'deleted');
    const days = await library.retention();
    const dated = (trashedAt: number) => ({ trashedAt, expiresAt: days && trashedAt + days * DAY });
    const deleted = { reason: 'deleted', ...dated(trashedAt) };
    const replaced = { reason: 'replaced', ...dated(trashedAt - 1) };
    expect((await latest(library, photo)).versions.map(({ trash }) => trash)).toEqual([
      replaced,
      deleted,
      deleted,
      deleted,
    ]);
    expect(await textOf(library, head.versionId)).toBe('head');

    expect((await library.promote(head.versionId, head.versionId)).restores).toBe(1);
    expect(await statesOf(library, photo)).toEqual(['trashed', 'previous', 'current', 'conflict']);
  });

  test('trashing is stale once there is a newer version', async () => {
    const { library } = await setUp();
    const photo = await add(library, 'one');
    await edit(library, photo, 'two');
    expect(await outcomeOf(library.trash(photo.id, photo.versionId, 'deleted'))).toBe('stale');
    expect(await statesOf(library, photo)).toEqual(['previous', 'current']);
  });

  test('a vanished file does not take a photo that has a pin or a conflict', async () => {
    const { library } = await setUp();
    const [pinned, contested] = [await add(library, 'one'), await add(library, 'two')];
    await library.pin(pinned.versionId, PIN, { live: true });
    const heads = [await edit(library, pinned, 'edit'), await edit(library, contested, 'left')];
    await edit(library, contested, 'right');
    for (const { photo } of heads) {
      expect(await outcomeOf(library.trash(photo.id, photo.versionId, 'vanished'))).toBe('stale');
      expect(await outcomeOf(library.trash(photo.id, photo.versionId, 'deleted'))).toBe('succeeded');
    }
  });

  test('a pin is known by its phone and preview', async () => {
    const { library } = await setUp();
    const photo = await add(library, 'one');
    const [renamed, elsewhere] = [
      { ...PIN, path: 'DCIM/b.jpg' },
      { ...PIN, phoneId: 'tablet' },
    ];
    for (const pin of [PIN, PIN, renamed, elsewhere]) await library.pin(photo.versionId, pin, { live: true });
    expect((await latest(library, photo)).versions[0].pins).toEqual([renamed, elsewhere]);
    for (const versionId of [photo.versionId, photo.versionId, 'unknown'])
      await library.unpin(versionId, PIN);
    expect((await latest(library, photo)).versions[0].pins).toEqual([elsewhere]);
  });

  test('a trashed version can be pinned, but not as live, and a purged one not at all', async () => {
    const { library, purge } = await setUp();
    const { id, versionId } = await add(library, 'one');
    const pin = (live: boolean) => outcomeOf(library.pin(versionId, PIN, { live }));
    await library.trash(id, versionId, 'deleted');
    expect([await pin(false), await pin(true)]).toEqual(['succeeded', 'stale']);
    await library.unpin(versionId, PIN);
    await purge([versionId]);
    expect(await pin(false)).toBe('stale');
  });

  testIf(can.purges)('emptying frees the bytes at once, sparing what is pinned or live', async () => {
    const { library, stored } = await setUp();
    const [gone, pinned, live] = [
      await add(library, 'gone'),
      await add(library, 'pinned'),
      await add(library, 'live'),
    ];
    await library.pin(pinned.versionId, PIN, { live: true });
    for (const { id, versionId } of [gone, pinned]) await library.trash(id, versionId, 'deleted');
    const ids = [gone.versionId, gone.versionId, pinned.versionId, live.versionId, 'unknown'];
    expect(await library.purge(ids)).toEqual({ purged: 1, spared: 1, freed: 4 });
    expect(await library.purge(ids)).toEqual({ purged: 0, spared: 1, freed: 0 });
    expect((await stored()).sort()).toEqual([sha256('pinned'), sha256('live')].sort());
  });

  test('a purged version stays in the feed as a tombstone, and cannot be read or restored', async () => {
    const { library, purge } = await setUp();
    const { id, versionId } = await add(library, 'one');
    await library.trash(id, versionId, 'deleted');
    const { cursor } = await follow(library);
    await purge([versionId]);
    expect((await follow(library, cursor)).photos).toMatchObject([
      { id, versions: [{ state: 'purged', sha256: sha256('one'), trash: { reason: 'deleted' } }] },
    ]);
    expect(await outcomeOf(bytesOf(library, versionId))).toBe('stale');
    expect(await outcomeOf(library.promote(versionId, versionId))).toBe('stale');
  });

  testIf(can.purges)('a restore racing a purge ends whole or purged, never live without bytes', async () => {
    const { library, open } = await setUp();
    const other = await open();
    const photo = await add(library, 'one');
    const { id, versionId } = photo;
    await library.trash(id, versionId, 'deleted');
    const [restore] = await Promise.all([
      outcomeOf(library.promote(versionId, versionId)),
      other.purge([versionId]),
    ]);
    expect([
      ['succeeded', 'current', 'succeeded'],
      ['stale', 'purged', 'stale'],
    ]).toContainEqual([
      restore,
      ...(await statesOf(library, photo)),
      await outcomeOf(bytesOf(library, versionId)),
    ]);
  });
}
