import { expect, test } from 'vitest';
import { BLOCK_SIZE } from '../../../src/store/core/objects.ts';
import { sha256 } from '../../support/files.ts';
import {
  add,
  bytesOf,
  edit,
  follow,
  heal,
  latest,
  outcomeOf,
  PIN,
  patterned,
  statesOf,
  textOf,
} from '../steps.ts';
import type { Abilities } from './subject.ts';
import { type SetUp, testIf } from './subject.ts';

export function damageContract(setUp: SetUp, can: Abilities) {
  const heals = can.mendByHand === null;

  test.for(['missing', 'short', 'long'] as const)('%s bytes are found by their size', async (how) => {
    const { library, damage } = await setUp();
    const [photo, sound] = [await add(library, 'original'), await add(library, 'another')];
    const { cursor } = await follow(library);
    await damage(photo.versions[0], how);
    if (library.listPresent) expect(await library.listPresent()).toEqual(new Set([sound.versionId]));
    await library.checkSize(sound.versionId, sound.versions[0].size);
    expect(await outcomeOf(library.checkSize(photo.versionId, photo.versions[0].size))).toBe('damaged');
    expect((await follow(library, cursor)).photos).toMatchObject([{ versions: [{ damaged: true }] }]);
  });

  test.for(['missing', 'empty', 'altered', 'short', 'long'] as const)(
    '%s bytes are found by a read, and healed where the library can',
    async (how) => {
      const { library, damage, stored } = await setUp();
      const photo = await add(library, 'original');
      const { cursor } = await follow(library);
      await damage(photo.versions[0], how);
      expect(await outcomeOf(bytesOf(library, photo.versionId))).toBe('damaged');
      expect((await follow(library, cursor)).photos).toMatchObject([{ versions: [{ damaged: true }] }]);
      expect(await outcomeOf(library.pin(photo.versionId, PIN, { live: true }))).toBe('stale');

      if (!heals) {
        for (const sending of [
          () => heal(library, photo.versionId, 'original'),
          () => add(library, 'original'),
        ])
          await expect(sending()).rejects.toMatchObject({ code: 'damaged', advice: can.mendByHand });
        return;
      }
      expect(await heal(library, photo.versionId, 'original')).toEqual({
        photo,
        versionId: photo.versionId,
        checksum: sha256('original'),
        conflict: false,
      });
      expect(await textOf(library, photo.versionId)).toBe('original');
      expect(await stored()).toEqual([sha256('original')]);
    },
  );

  test('no byte of a bad block is given out', async () => {
    const { library, damage } = await setUp();
    const photo = await add(library, patterned(BLOCK_SIZE + 100));
    await damage(photo.versions[0], 'altered');
    let given = 0;
    const reading = async () => {
      for await (const chunk of library.read(photo.versionId)) given += chunk.length;
    };
    expect(await outcomeOf(reading())).toBe('damaged');
    expect(given).toBeLessThanOrEqual(BLOCK_SIZE);
  });

  testIf(heals)('a read that is overtaken by a heal goes on, and marks nothing', async () => {
    const { library } = await setUp();
    const bytes = patterned(BLOCK_SIZE + 100);
    const photo = await add(library, bytes);
    const chunks = [];
    for await (const chunk of library.read(photo.versionId)) {
      if (chunks.push(chunk) === 1) await heal(library, photo.versionId, bytes);
    }
    expect(sha256(Buffer.concat(chunks))).toBe(sha256(bytes));
    expect(await latest(library, photo)).toEqual(photo);
  });

  testIf(heals)('other bytes do not heal a version', async () => {
    const { library } = await setUp();
    const photo = await add(library, 'original');
    expect(await outcomeOf(heal(library, photo.versionId, 'impostor'))).toBe('stale');
    expect(await textOf(library, photo.versionId)).toBe('original');
  });

  testIf(heals)('a new photo does not lean on a damaged copy of the same content', async () => {
    const { library, damage } = await setUp();
    await damage((await add(library, 'same')).versions[0], 'altered');
    expect(await textOf(library, (await add(library, 'same')).versionId)).toBe('same');
  });

  test('a damaged version is neither promoted nor separated', async () => {
    const { library, damage } = await setUp();
    const photo = await add(library, 'original');
    const head = await edit(library, photo, 'edit');
    await damage(photo.versions[0], 'altered');
    expect(await outcomeOf(library.promote(photo.versionId, head.versionId))).toBe('damaged');
    expect(await outcomeOf(library.separate(photo.versionId))).toBe('damaged');
    expect(await statesOf(library, photo)).toEqual(['previous', 'current']);
  });

  test('verify finds each kind of damage among sound files', async () => {
    const { library, damage } = await setUp();
    const kinds = ['missing', 'empty', 'altered', 'short', 'long'] as const;
    for (const how of kinds) {
      await add(library, `beside ${how}`);
      await damage((await add(library, `to be ${how}`, `${how}.jpg`)).versions[0], how);
    }
    const { checked, damaged } = await library.verify();
    expect(checked).toBe(10);
    expect(damaged.map(({ name }) => name).sort()).toEqual(kinds.map((how) => `${how}.jpg`).sort());
  });

  test('verify rereads history and the trash too, and names what is damaged', async () => {
    const { library, damage, purge } = await setUp();
    const [edited, trashed, purged] = [
      await add(library, 'one'),
      await add(library, 'two'),
      await add(library, 'six'),
    ];
    await edit(library, edited, 'edit');
    await library.trash(purged.id, purged.versionId, 'deleted');
    await purge([purged.versionId]);
    await library.trash(trashed.id, trashed.versionId, 'deleted');
    await damage(trashed.versions[0], 'missing');
    const progress: string[] = [];
    expect(await library.verify((done, total) => progress.push(`${done}/${total}`))).toEqual({
      checked: 3,
      size: 10,
      damaged: [
        {
          photoId: trashed.id,
          versionId: trashed.versionId,
          album: 'Camera',
          name: 'a.jpg',
          reason: expect.stringContaining('missing'),
        },
      ],
      ...(!heals && { advice: can.mendByHand }),
    });
    expect(progress).toEqual(['1/3', '2/3', '3/3']);
  });

  test('verify clears the mark once the bytes are right again', async () => {
    const { library, damage } = await setUp();
    const photo = await add(library, 'original');
    await damage(photo.versions[0], 'long');
    await library.verify();
    const marked = await follow(library);
    expect(marked.photos[0].versions[0].damaged).toBe(true);
    await damage({ id: photo.versionId, sha256: sha256('original\0') }, 'short');
    expect((await library.verify()).damaged).toEqual([]);
    expect((await follow(library, marked.cursor)).photos).toEqual([photo]);
  });
}
