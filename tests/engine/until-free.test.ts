import { describe, expect, test, vi } from 'vitest';
import { AlbumenError } from '../../src/shared/errors.ts';
import { parseSize } from '../../src/shared/size.ts';
import { CAMERA } from '../support/files.ts';
import { toyPhoto } from '../support/toy-media.ts';
import { short, stepsOf } from './support/computer.ts';
import { linked } from './support/toy.ts';

const SIZE = 100_000;
const CARD = '/storage/1A2B-3C4D';
/** The order of the names is the reverse of the order of the dates. */
const nameOf = (year: number) => `${2100 - year}_IMG_${year}0304_101112.jpg`;
const YEARS = [2011, 2012, 2013, 2014, 2015, 2016];
const until = (untilFree: number, paths = [CAMERA]) => ({ goal: 'offload' as const, paths, untilFree });

/** Six photos, and the room for half of one more. Each swap is estimated to free 59 kB, and frees over 99. */
async function crowded({ backUp = true } = {}) {
  const world = await linked(Object.fromEntries(YEARS.map((year) => [nameOf(year), toyPhoto(year, SIZE)])));
  world.phone.capacity = 6.5 * SIZE;
  if (backUp) await world.computer.sync();
  const swapped = () => YEARS.filter((year) => world.phone.bytes(nameOf(year)).length < SIZE);
  return { ...world, swapped };
}

describe('freeing until there is room', () => {
  test.each([true, false])(
    'takes the oldest, and stops at the measured room (backed up: %s)',
    async (backUp) => {
      const { computer, phone, swapped } = await crowded({ backUp });
      const plan = await computer.plan(until(2 * SIZE));
      const offloads = plan.actions.filter(({ kind }) => kind === 'offload');
      expect(offloads.map(({ path }) => short(path))).toEqual(YEARS.slice(0, 4).map(nameOf));
      expect(offloads.at(-1)).toMatchObject({ frees: 0, because: { code: 'frees-if-needed' } });
      expect(plan.actions).toHaveLength(backUp ? 4 : 8);
      expect(plan.left.map(({ because }) => because.code)).toEqual(['room-without', 'room-without']);

      const run = await computer.apply(plan);
      expect(run).toMatchObject({ state: 'finished', problem: null });
      expect(swapped()).toEqual([2011, 2012]);
      expect(run.jobs[`offload ${nameOf(2013)}`]).toBe('not-needed');
      expect(run.reasons[`offload ${nameOf(2013)}`]).toMatch(/enough free space/);
      expect(await phone.freeSpace(CAMERA)).toBeGreaterThanOrEqual(2 * SIZE);
      expect(await computer.steps(until(2 * SIZE))).toEqual([]);
    },
  );

  test('passes over what a keep rule holds, and says when the target is out of reach', async () => {
    const { computer, phone, swapped } = await crowded();
    phone.favouritePaths.add(`${CAMERA}/${nameOf(2011)}`);
    const plan = await computer.plan(until(6 * SIZE));
    expect(plan.warnings).toMatchObject([{ kind: 'short-of-room', because: { code: 'room-out-of-reach' } }]);
    expect((await computer.apply(plan)).problem).toMatch(/^54\d kB is free on the phone, .* short of 600 kB/);
    expect(swapped()).toEqual(YEARS.slice(1));
  });

  test('adds no swap when the phone has filled since the review, and says that it fell short', async () => {
    const { computer, phone, swapped } = await crowded();
    const plan = await computer.plan(until(SIZE));
    vi.spyOn(phone, 'freeSpace').mockResolvedValue(10);
    expect((await computer.apply(plan)).problem).toMatch(/^10 B is free/);
    expect(swapped()).toEqual([2011, 2012]);
  });

  test('goes volume by volume, and swaps nothing where the free space cannot be read', async () => {
    const { computer, phone } = await crowded();
    phone.put(`${CARD}/DCIM/new.jpg`, toyPhoto(1, SIZE));
    await computer.link({}, `${CARD}/DCIM`);
    const request = until(SIZE, [CAMERA, `${CARD}/DCIM`]);
    const freeSpace = vi.spyOn(phone, 'freeSpace');
    freeSpace.mockImplementation(async (folder) => (folder.startsWith(CARD) ? 0.9 * SIZE : SIZE));
    expect(await computer.steps(request)).toEqual([
      `offload ${CARD}/DCIM/new.jpg`,
      `upload ${CARD}/DCIM/new.jpg`,
    ]);

    freeSpace.mockRejectedValue(new AlbumenError('file-unavailable', 'No answer.', 'Try again.'));
    const plan = await computer.plan(request);
    expect(plan.actions).toEqual([]);
    expect(plan.warnings.map(({ because }) => because.code)).toEqual(['room-unknown', 'room-unknown']);
  });
});

test('a standing rule has each sync offer the oldest while room is short, and then settles', async () => {
  const { computer, phone, swapped } = await crowded();
  expect(await computer.steps()).toEqual([]);
  computer.index.choices.set(phone.info.id, { keepFree: 2 * SIZE });
  await computer.sync();
  expect(swapped()).toEqual([2011, 2012]);
  expect(await computer.steps()).toEqual([]);

  await computer.restore(nameOf(2011));
  const plan = await computer.plan();
  expect(stepsOf(plan)).toEqual([2014, 2013].map((year) => `offload ${nameOf(year)}`));
  await computer.apply(plan);
  expect(swapped()).toEqual([2012, 2013]);
});

test('sizes are read as phones count them', () => {
  expect(['20GB', '1.5 gb', '500M', '2GiB', '4096', '20\u00a0GB'].map(parseSize)).toEqual([
    20e9,
    1.5e9,
    5e8,
    2 ** 31,
    4096,
    20e9,
  ]);
  for (const text of ['', '0', '-1GB', '20%', 'GB', '1,5GB', '2iB', '99999999TB'])
    expect(parseSize(text)).toBeUndefined();
});
