import { expect, test } from 'vitest';
import { add, edit, latest, outcomeOf, PIN, statesOf, storeUnapproved, textOf } from '../steps.ts';
import type { SetUp } from './subject.ts';

export function editContract(setUp: SetUp) {
  async function withEdit() {
    const subject = await setUp();
    const photo = await add(subject.library, 'original');
    const { versionId: editId, conflict } = await storeUnapproved(subject.library, photo, 'edit');
    expect(conflict).toBe(false);
    return { ...subject, photo, editId };
  }

  test('one is stored, changes nothing, and can be declined and reopened', async () => {
    const { library, open, photo, editId } = await withEdit();
    expect(await latest(await open(), photo)).toMatchObject({
      ...photo,
      versions: [{ state: 'current' }, { state: 'waiting', editOf: photo.versionId }],
    });
    await library.setDeclined(editId, true);
    expect(await statesOf(library, photo)).toEqual(['current', 'declined']);
    expect(await textOf(library, editId)).toBe('edit');
    await library.setDeclined(editId, false);
    expect(await statesOf(library, photo)).toEqual(['current', 'waiting']);
    expect(await outcomeOf(library.setDeclined(photo.versionId, true))).toBe('stale');
  });

  test('approving one retires its base in the same step, and can be repeated', async () => {
    const { library, photo, editId } = await withEdit();
    for (const _ of [1, 2]) {
      expect((await library.approve(editId)).versions).toMatchObject([
        { trash: { reason: 'replaced' } },
        { state: 'current' },
      ]);
    }
    expect(await statesOf(library, photo)).toEqual(['trashed', 'current']);
  });

  test('approving one leaves a pinned base in the history', async () => {
    const { library, photo, editId } = await withEdit();
    await library.pin(photo.versionId, PIN, { live: true });
    await library.approve(editId);
    expect(await statesOf(library, photo)).toEqual(['previous', 'current']);
  });

  test('approving one whose base is no longer current makes a conflict', async () => {
    const { library, photo, editId } = await withEdit();
    await edit(library, photo, 'from elsewhere');
    await library.approve(editId);
    expect(await statesOf(library, photo)).toEqual(['previous', 'conflict', 'current']);
  });

  test('a damaged one is not approved', async () => {
    const { library, damage, photo, editId } = await withEdit();
    await damage((await latest(library, photo)).versions[1], 'missing');
    expect(await outcomeOf(library.approve(editId))).toBe('damaged');
    expect(await statesOf(library, photo)).toEqual(['current', 'waiting']);
  });

  test('one is not pinned as current, retired or trashed until it is declined and its photo deleted', async () => {
    const { library, photo, editId } = await withEdit();
    const trashing = (reason) => outcomeOf(library.trash(photo.id, photo.versionId, reason));
    expect(await outcomeOf(library.pin(editId, PIN, { live: true }))).toBe('stale');
    expect(await outcomeOf(library.retire(editId, 'replaced'))).toBe('stale');
    expect([await trashing('vanished'), await trashing('deleted')]).toEqual(['stale', 'stale']);
    await library.setDeclined(editId, true);
    expect([await trashing('vanished'), await trashing('deleted')]).toEqual(['stale', 'succeeded']);
    await library.promote(photo.versionId, photo.versionId);
    expect(await statesOf(library, photo)).toEqual(['current', 'declined']);
  });
}
