import { expect, test } from 'vitest';
import { add, edit, follow, latest, outcomeOf, PIN, statesOf, TAKEN, textOf } from '../steps.ts';
import type { SetUp } from './subject.ts';

const LATER = { takenAt: '2024-01-01T00:00:00', takenOffset: '-05:00' };

export function versionContract(setUp: SetUp) {
  async function withPhoto() {
    const { library, open, purge } = await setUp();
    return { library, open, purge, photo: await add(library, 'original') };
  }

  test('an edit becomes current, and keeps the date unless it brings one', async () => {
    const { library, photo } = await withPhoto();
    const first = await edit(library, photo, 'first');
    expect(first).toMatchObject({ conflict: false, photo: { ...TAKEN, versionId: first.versionId } });
    expect((await edit(library, first.photo, 'second', LATER)).photo).toMatchObject(LATER);
    expect(await statesOf(library, photo)).toEqual(['previous', 'previous', 'current']);
    expect(await textOf(library, photo.versionId)).toBe('original');
  });

  test('of two computers editing one version, one is current and the other is kept in conflict', async () => {
    const { library, open, photo } = await withPhoto();
    const other = await open();
    const [left, right] = await Promise.all([edit(library, photo, 'left'), edit(other, photo, 'right')]);
    expect(left.conflict).not.toBe(right.conflict);
    expect(await statesOf(library, photo)).toEqual(['previous', 'current', 'conflict']);
    expect([await textOf(other, left.versionId), await textOf(library, right.versionId)]).toEqual([
      'left',
      'right',
    ]);
  });

  test('an edit of a photo trashed meanwhile brings it back, in conflict', async () => {
    const { library, photo } = await withPhoto();
    await library.trash(photo.id, photo.versionId, 'deleted');
    expect(await edit(library, photo, 'edit')).toMatchObject({ conflict: true, photo: { restores: 1 } });
    expect(await statesOf(library, photo)).toEqual(['current', 'conflict']);
  });

  test('an edit of a photo purged meanwhile is live', async () => {
    const { library, photo, purge } = await withPhoto();
    await library.trash(photo.id, photo.versionId, 'deleted');
    await purge([photo.versionId]);
    expect((await edit(library, photo, 'edit')).conflict).toBe(false);
    expect(await statesOf(library, photo)).toEqual(['purged', 'current']);
  });

  test('history and conflicts can be retired, the current version cannot, and pinned ones stay', async () => {
    const { library, photo } = await withPhoto();
    const current = await edit(library, photo, 'current');
    const [loose, pinned] = [await edit(library, photo, 'loose'), await edit(library, photo, 'pinned')];
    await library.pin(pinned.versionId, PIN, { live: false });
    for (const { versionId } of [photo, photo, loose, pinned, pinned])
      await library.retire(versionId, 'replaced');
    expect(await outcomeOf(library.retire(current.versionId, 'replaced'))).toBe('stale');
    expect(await statesOf(library, photo)).toEqual(['trashed', 'current', 'trashed', 'previous']);
  });

  test('discarding an edit brings back its base and the date', async () => {
    const { library, photo } = await withPhoto();
    const { versionId } = await edit(library, photo, 'garbled', LATER);
    await library.discard(versionId);
    await library.discard(versionId);
    expect(await latest(library, photo)).toMatchObject({
      ...photo,
      versions: [{ state: 'current' }, { state: 'trashed', trash: { reason: 'mismatched' } }],
    });
  });

  test('discarding never falls back on a version that was itself discarded', async () => {
    const { library, photo } = await withPhoto();
    const first = await edit(library, photo, 'garbled');
    const second = await edit(library, first.photo, 'garbled again');
    await library.discard(first.versionId);
    await library.discard(second.versionId);
    expect(await statesOf(library, photo)).toEqual(['current', 'trashed', 'trashed']);
  });

  test('discarding the only version leaves the photo in the trash', async () => {
    const { library, photo } = await withPhoto();
    await library.discard(photo.versionId);
    expect(await statesOf(library, photo)).toEqual(['trashed']);
  });

  test('promoting reverts to an earlier version, unless the head has moved on', async () => {
    const { library, photo } = await withPhoto();
    const first = await edit(library, photo, 'first');
    const second = await edit(library, first.photo, 'second', LATER);
    expect(await outcomeOf(library.promote(photo.versionId, first.versionId))).toBe('stale');
    const reverted = await library.promote(photo.versionId, second.versionId);
    expect(reverted).toMatchObject({ versionId: photo.versionId, restores: 0, ...TAKEN });
    expect(await library.promote(photo.versionId, second.versionId)).toEqual(reverted);
    expect(await statesOf(library, photo)).toEqual(['current', 'previous', 'previous']);
  });

  test('separating makes one new photo of a conflict, with its pins', async () => {
    const { library, photo } = await withPhoto();
    const head = await edit(library, photo, 'left');
    const { versionId } = await edit(library, photo, 'right', LATER);
    await library.pin(versionId, PIN, { live: false });
    const { cursor } = await follow(library);
    const made = await library.separate(versionId);
    expect(made).toMatchObject({
      album: 'Camera',
      name: 'a.jpg',
      versionId,
      ...LATER,
      versions: [{ state: 'current', pins: [PIN] }],
    });
    expect(await library.separate(versionId)).toEqual(made);
    expect((await follow(library, cursor)).photos).toEqual([head.photo, made]);
    expect(await textOf(library, versionId)).toBe('right');
    expect(await outcomeOf(library.separate(head.versionId))).toBe('stale');
  });
}
