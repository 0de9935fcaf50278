import { expect, test } from 'vitest';
import type { Capabilities } from '../../../src/main/sync/capabilities.ts';
import { GRACE_PERIOD } from '../../../src/server/core/upkeep.ts';
import { DAY } from '../../../src/server/core/workspace.ts';
import { sha256 } from '../../support/files.ts';
import {
  add,
  asPhoto,
  commitOf,
  edit,
  follow,
  outcomeOf,
  PIN,
  stageBytes,
  statesOf,
  textOf,
} from '../steps.ts';
import { type SetUp, testIf } from './subject.ts';

export function upkeepContract(setUp: SetUp, can: Capabilities) {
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

      clock.time = expiresAt - 1;
      await library.cleanUp();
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

  test('a cleanup under a clock that ran ahead does not bar later uploads', async () => {
    const { library, clock } = await setUp();
    clock.time += 1000 * DAY;
    await library.cleanUp();
    clock.time -= 1000 * DAY;
    expect(await textOf(library, (await add(library, 'one')).versionId)).toBe('one');
  });
}
