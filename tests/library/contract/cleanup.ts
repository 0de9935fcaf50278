import { expect, test } from 'vitest';
import { DAY } from '../../../src/store/core/clock.ts';
import { GRACE_PERIOD } from '../../../src/store/core/sweep.ts';
import { sha256 } from '../../support/files.ts';
import {
  add,
  asPhoto,
  commitOf,
  edit,
  follow,
  outcomeOf,
  PIN,
  passTime,
  stageBytes,
  statesOf,
  textOf,
} from '../steps.ts';
import type { Abilities } from './subject.ts';
import { type SetUp, testIf } from './subject.ts';

export function cleanupContract(setUp: SetUp, can: Abilities) {
  testIf(can.purges)('with no retention, history and the trash are kept for ever', async () => {
    const { library, clock } = await setUp();
    const photo = await add(library, 'history');
    const trashed = await add(library, 'trashed');
    await edit(library, photo, 'current');
    await library.trash(trashed.id, trashed.versionId, 'deleted');
    clock.time += 10_000 * DAY;
    await library.cleanUp();
    expect(await library.retention()).toBeNull();
    expect(await library.verify()).toMatchObject({ checked: 3, damaged: [] });
  });

  testIf(can.purges)(
    'expiry spares an original while the photo that took its place cannot be read',
    async () => {
      const { library, clock, damage } = await setUp();
      const original = await add(library, 'the full original');
      const other = await add(library, 'b', 'b.jpg');
      const small = await add(library, 'small');
      for (const { id, versionId } of [original, other]) await library.trash(id, versionId, 'deleted');
      await damage(small.versions[0], 'missing');
      await library.setRetention(1);
      await passTime(clock, library, 2 * DAY);
      expect(await statesOf(library, other)).toEqual(['purged']);
      expect(await textOf(library, original.versionId)).toBe('the full original');
    },
  );

  testIf(can.purges)(
    'a retention dates the trash, and purges on the day all that is not pinned',
    async () => {
      const { library, clock, stored } = await setUp();
      const [plain, pinned] = [await add(library, 'plain'), await add(library, 'pinned')];
      await library.pin(pinned.versionId, PIN, { live: true });
      for (const { id, versionId } of [plain, pinned]) await library.trash(id, versionId, 'deleted');
      const { cursor } = await follow(library);
      await library.setRetention(30);
      const expiresAt = clock.time + 30 * DAY;
      const { photos } = await follow(library, cursor);
      expect(Object.fromEntries(photos.map(({ id, versions }) => [id, versions[0].trash.expiresAt]))).toEqual(
        {
          [plain.id]: expiresAt,
          [pinned.id]: null,
        },
      );

      await passTime(clock, library, 30 * DAY - 1);
      expect(await statesOf(library, plain)).toEqual(['trashed']);
      clock.time = expiresAt;
      await library.cleanUp();
      expect(await statesOf(library, plain)).toEqual(['purged']);
      expect(await stored()).toEqual([sha256('pinned')]);
    },
  );

  testIf(can.purges)('a retention that is not a number of days is refused', async () => {
    const { library } = await setUp();
    await library.setRetention(7);
    for (const days of [-1, 1.5, Number.NaN, 1e9])
      expect(await outcomeOf(library.setRetention(days))).toBe('misuse');
    expect(await library.retention()).toBe(7);
  });

  testIf(can.blocks)(
    'cleanup spares an upload for the grace period, and after that its commit is refused',
    async () => {
      const { library, clock, open, stored, stagesLocally } = await setUp();
      const other = await open();
      const [prompt, late] = [await stageBytes(library, 'prompt'), await stageBytes(library, 'late')];
      clock.time += GRACE_PERIOD - 1;
      await other.cleanUp();
      await prompt.commit(commitOf(asPhoto()));
      clock.time += GRACE_PERIOD;
      await other.cleanUp();
      expect(await stored()).toEqual([sha256('prompt')]);
      expect(await outcomeOf(late.commit(commitOf(asPhoto())))).toBe(
        stagesLocally ? 'succeeded' : 'transient',
      );
      expect((await follow(library)).photos).toHaveLength(stagesLocally ? 2 : 1);
    },
  );

  testIf(!can.purges)('nothing is purged, whether asked for or expired', async () => {
    const { library, clock, stored } = await setUp();
    const { id, versionId } = await add(library, 'one');
    await library.trash(id, versionId, 'deleted');
    expect(await outcomeOf(library.purge([versionId]))).toBe('misuse');
    expect(await outcomeOf(library.setRetention(1))).toBe('misuse');
    clock.time += 10_000 * DAY;
    await library.cleanUp();
    expect(await stored()).toEqual([sha256('one')]);
  });

  /** A photo that went to the trash `days` ago, where it is kept for ten. */
  async function withTrash(days: number) {
    const subject = await setUp();
    const { library, clock } = subject;
    await library.setRetention(10);
    const photo = await add(library, 'trashed');
    await library.trash(photo.id, photo.versionId, 'deleted');
    await passTime(clock, library, days * DAY);
    const jump = (by: number) => {
      clock.time += by * DAY;
      return library.cleanUp();
    };
    return { ...subject, jump, state: async () => (await statesOf(library, photo))[0] };
  }

  testIf(can.purges)('a jump of the clock purges nothing, and the trash expires on its day', async () => {
    const { library, clock, jump, state } = await withTrash(9);
    for (const days of [3, 40, 5 * 365]) {
      await jump(days);
      await jump(0.1);
      expect(await state()).toBe('trashed');
      await jump(-days - 0.1);
    }
    await passTime(clock, library, 2 * DAY);
    expect(await state()).toBe('purged');
  });

  testIf(can.purges)('a clock that stays years ahead ages the trash by a week', async () => {
    const { library, clock, jump, state } = await withTrash(0);
    await jump(5 * 365);
    await passTime(clock, library, 2 * DAY);
    expect(await state()).toBe('trashed');
    await passTime(clock, library, DAY);
    expect(await state()).toBe('purged');
  });

  testIf(can.purges)('what is trashed under a clock that is behind outlasts its correction', async () => {
    const { library, clock, jump } = await withTrash(0);
    const photo = await add(library, 'dated too early');
    clock.time -= 5 * 365 * DAY;
    await library.trash(photo.id, photo.versionId, 'deleted');
    await jump(5 * 365);
    await jump(1);
    expect(await statesOf(library, photo)).toEqual(['trashed']);
  });

  testIf(can.purges)('the trash of a library that is used once a month expires too', async () => {
    const { jump, state } = await withTrash(0);
    for (let month = 0; month < 3; month++) await jump(30);
    expect(await state()).toBe('purged');
  });

  testIf(can.blocks)('a cleanup under a clock that ran ahead does not stall later ones', async () => {
    const { library, clock, jump, stored } = await withTrash(0);
    await jump(5 * 365);
    await stageBytes(library, 'abandoned in the future');
    await jump(-5 * 365);
    await stageBytes(library, 'abandoned');
    await passTime(clock, library, 2 * GRACE_PERIOD);
    expect(await stored()).toEqual([sha256('trashed')]);
  });

  test('a cleanup under a clock that ran ahead does not bar later uploads', async () => {
    const { library, clock } = await setUp();
    clock.time += 1000 * DAY;
    await library.cleanUp();
    clock.time -= 1000 * DAY;
    expect(await textOf(library, (await add(library, 'one')).versionId)).toBe('one');
  });
}
