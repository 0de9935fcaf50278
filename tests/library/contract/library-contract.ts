import { describe, expect, test } from 'vitest';
import { FULL_CAPABILITIES } from '../../../src/main/sync/capabilities.ts';
import { Clock } from '../steps.ts';
import { albumContract } from './albums.ts';
import { cleanupContract } from './cleanup.ts';
import { commitContract } from './commits.ts';
import { damageContract } from './damage.ts';
import { editContract } from './edits.ts';
import { feedContract } from './feed.ts';
import type { Abilities, CreateSubject, SetUp } from './subject.ts';
import { trashContract } from './trash.ts';
import { versionContract } from './versions.ts';

const { hashesWhileStaging: _hashes, lendsDownloads: _lends, ...FULL } = FULL_CAPABILITIES;
const OWN: Abilities = { ...FULL, mergesEqualFiles: false };

/** What every `Library` must do, as far as its capabilities go. */
export function libraryContract(create: CreateSubject, can: Abilities = OWN) {
  const setUp: SetUp = async () => {
    const clock = new Clock();
    const subject = await create(clock);
    const library = await subject.open();
    return { ...subject, clock, library, purge: subject.emptyTrash ?? ((ids) => library.purge(ids)) };
  };
  test('it declares the capabilities that it is held to', async () => {
    const { capabilities, join, leave } = (await setUp()).library;
    expect({ ...capabilities, mergesEqualFiles: can.mergesEqualFiles }).toMatchObject(can);
    expect([join, leave]).not.toContain(undefined);
  });
  test('it keeps the newest of each note, if it keeps notes', async () => {
    const { library, open } = await setUp();
    expect(library.notes !== undefined).toBe(can.pins);
    if (!library.notes) return;
    const note = { key: 'a', savedAt: 2, text: '{"é":[1],'.repeat(100_000) };
    for (const each of [{ ...note, savedAt: 1, text: 'first' }, note, { ...note, savedAt: 1, text: 'late' }])
      await library.notes.put(each);
    await expect(library.notes.put({ ...note, key: 'A.b' })).rejects.toMatchObject({ code: 'misuse' });
    expect(await (await open()).notes.all()).toEqual([note]);
  });
  describe('commits', () => commitContract(setUp, can));
  if (can.renames) describe('albums', () => albumContract(setUp));
  describe('versions', () => versionContract(setUp));
  describe('unapproved edits', () => editContract(setUp));
  describe('the trash', () => trashContract(setUp, can));
  describe('damage', () => damageContract(setUp, can));
  describe('the change feed', () => feedContract(setUp, can));
  describe('cleanup', () => cleanupContract(setUp, can));
}
