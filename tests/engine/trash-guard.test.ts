import { describe, expect, test, vi } from 'vitest';
import { AlbumenError } from '../../src/shared/errors.ts';
import { DAY } from '../../src/store/core/clock.ts';
import { add, edit, passTime } from '../library/steps.ts';
import { sha256 } from '../support/files.ts';
import { shrunk, toyPhoto } from '../support/toy-media.ts';
import { editOf, linked, picture } from './support/toy.ts';
import { trashedIn } from './support/world.ts';

const ORIGINAL = picture(1);

/** Originals in the trash, and `live` as a photo of the same name. */
async function displacedBy(live: Uint8Array, originals = [ORIGINAL]) {
  const world = await linked({ 'other.jpg': 'other' });
  const { library } = world.computer;
  for (const bytes of originals) {
    const { id, versionId } = await add(library, bytes);
    await library.trash(id, versionId, 'deleted');
  }
  return { ...world, liveId: (await add(library, live)).versionId };
}

const forecastOf = async ({ engine: { trash } }) => trash.forecast(await trash.list());

describe.each([
  ['emptying', async ({ computer }) => computer.engine.trash.empty(await forecastOf(computer))],
  [
    'expiry',
    async ({ computer, clock }) => {
      await computer.library.setRetention(1);
      await passTime(clock, computer.library, 2 * DAY);
    },
  ],
])('%s', (_name, purge) => {
  async function left(world) {
    await purge(world);
    return trashedIn(world.computer);
  }

  test('spares a displaced original, and purges one of another picture', async () => {
    expect(await left(await displacedBy(shrunk(ORIGINAL), [ORIGINAL, picture(2)]))).toEqual([
      sha256(ORIGINAL),
    ]);
  });

  test.each(['missing', 'empty', 'altered'] as const)(
    'spares it when the degraded copy is %s',
    async (how) => {
      const world = await displacedBy(shrunk(ORIGINAL));
      world.store.damage(world.liveId, how);
      expect(await left(world)).toEqual([sha256(ORIGINAL)]);
    },
  );

  test('spares every original of one copy, however many others come first', async () => {
    const originals = [ORIGINAL, editOf(1)];
    const world = await displacedBy(shrunk(ORIGINAL), [...[2, 3, 4].map(picture), ...originals]);
    expect(await left(world)).toEqual(originals.map(sha256).sort());
  });

  test('spares what cannot be compared', async () => {
    const raw = Buffer.alloc(3000, 'no decoder knows this');
    expect(await left(await displacedBy(shrunk(ORIGINAL), [raw]))).toEqual([sha256(raw)]);
  });

  test.each([false, true])('spares a duplicate only if the live one is lost: %s', async (lost) => {
    const world = await displacedBy(ORIGINAL);
    if (lost) world.store.damage(world.liveId, 'missing');
    expect(await left(world)).toEqual(lost ? [sha256(ORIGINAL)] : []);
  });

  test.each([false, true])('spares a replaced version only if the larger edit is lost: %s', async (lost) => {
    const world = await linked({ 'other.jpg': 'other' });
    const photo = await add(world.computer.library, ORIGINAL);
    const { versionId } = await edit(world.computer.library, photo, editOf(1));
    await world.computer.library.retire(photo.versionId, 'replaced');
    if (lost) world.store.damage(versionId, 'missing');
    expect(await left(world)).toEqual(lost ? [sha256(ORIGINAL)] : []);
  });
});

test('a file that goes missing after the forecast spares its original, whatever was overridden', async () => {
  const { computer, store, liveId } = await displacedBy(toyPhoto(2, 100));
  const shown = await forecastOf(computer);
  expect(shown.going).toHaveLength(1);
  store.damage(liveId, 'missing');
  const everything = { includeDisplaced: true, includeUnchecked: true };
  expect(await computer.engine.trash.empty(shown, everything)).toMatchObject({ purged: 0, unchecked: 1 });
});

test('what was shown as spared stays, though it can be checked by then', async () => {
  const { computer } = await displacedBy(toyPhoto(2, 100));
  vi.spyOn(computer.library, 'borrow').mockRejectedValueOnce(new Error('EIO'));
  expect(await computer.engine.trash.empty(await forecastOf(computer))).toMatchObject({
    purged: 0,
    unchecked: 1,
  });
  expect(await computer.engine.trash.empty(await forecastOf(computer))).toMatchObject({
    purged: 1,
    unchecked: 0,
  });
});

test('a library that goes away ends the check', async () => {
  const { computer } = await displacedBy(shrunk(ORIGINAL));
  vi.spyOn(computer.library, 'borrow').mockRejectedValue(
    new AlbumenError('library-unavailable', 'Away.', ''),
  );
  await expect(forecastOf(computer)).rejects.toThrow('Away.');
});
