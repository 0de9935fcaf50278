import sharp from 'sharp';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { redate } from '../../src/main/sync/dates/redate.ts';
import { commitOf, send } from '../library/steps.ts';
import { converted } from '../media/helpers.ts';
import { backedUp, linked, picture, video } from './support/real.ts';

beforeAll(() => vi.stubEnv('TZ', 'Asia/Tokyo'));
afterAll(() => vi.unstubAllEnvs());

const seconds = (time) => Date.parse(time) / 1000;
const shot = (seed, takenAt) => picture(seed, { width: 320, height: 240, takenAt });
const datesIn = async ({ engine }) =>
  (await engine.photos())
    .map(({ name, takenAt, takenOffset }) => `${name} ${takenAt}${takenOffset ?? ''}`)
    .sort();

/** With a clock in UTC, and no place. */
const clip = converted(
  await video(1),
  '-c copy -map_metadata -1 -metadata creation_time=2023-07-15T03:41:02Z',
);

describe('a video with no zone of its own', () => {
  test('takes that of the nearest photo, though it comes first in the same run', async () => {
    const { computer } = await backedUp({
      'a.mp4': clip,
      'b.jpg': await shot(1, '2023-07-14T12:00:00+01:00'),
      'c.jpg': await shot(2, '2023-07-15T09:00:00-04:00'),
    });
    expect(await datesIn(computer)).toContain('a.mp4 2023-07-14T23:41:02-04:00');
  });

  test("takes that of an earlier run's photo that has no offset, from its mtime", async () => {
    const { computer, phone } = await linked({ 'first.jpg': await shot(4, null) });
    const exif = { IFD2: { DateTimeOriginal: '2023:07:14 20:00:00' } };
    phone.put(
      'b.jpg',
      await sharp(await shot(1, null))
        .withExif(exif)
        .toBuffer(),
      seconds('2023-07-15T03:00:01Z'),
    );
    phone.put('undated.jpg', await shot(2, null), seconds('2023-07-15T03:41:00Z'));
    await computer.sync();
    phone.put('a.mp4', clip);
    await computer.sync();
    expect(await datesIn(computer)).toContain('a.mp4 2023-07-14T20:41:02-07:00');
  });

  test("is in this computer's zone when no photo is within a day of it", async () => {
    const { computer } = await backedUp({
      'a.mp4': clip,
      'b.jpg': await shot(1, '2023-07-12T12:00:00-04:00'),
    });
    expect(await datesIn(computer)).toContain('a.mp4 2023-07-15T12:41:02');
  });
});

describe('an edit that lost its EXIF', async () => {
  const TAKEN = '2019-05-06T07:08:09+02:00';
  const original = await shot(3, TAKEN);
  const edit = await sharp(original)
    .modulate({ brightness: 1.1 })
    .withExif({ IFD0: { DateTime: '2024:01:01 10:00:00' } })
    .toBuffer();

  test.each([
    ['accept', 1],
    ['keepBoth', 2],
  ])("keeps its photo's date with the answer %s", async (answer, count) => {
    const { computer, phone } = await backedUp({ 'a.jpg': original });
    phone.put('a.jpg', edit);
    const plan = await computer.plan();
    expect(plan.actions).toMatchObject([{ kind: 'replace' }]);
    await computer.apply(plan, { [answer]: [plan.actions[0].id] });
    expect(await datesIn(computer)).toEqual(Array(count).fill(`a.jpg ${TAKEN}`));
  });

  test("keeps its photo's date when another file still needs the original, unlike another picture", async () => {
    const { computer, phone } = await backedUp({ 'a.jpg': original, 'b.jpg': original, 'c.jpg': original });
    phone.put('b.jpg', edit);
    phone.put('c.jpg', await shot(8, null), seconds('2022-02-02T00:00:00Z'));
    await computer.sync();
    expect(await datesIn(computer)).toEqual([
      `a.jpg ${TAKEN}`,
      `b.jpg ${TAKEN}`,
      'c.jpg 2022-02-02T09:00:00',
    ]);
  });
});

describe('photos that the first release stored', async () => {
  const MTIME = seconds('2024-01-02T03:04:05Z');
  const changed = await sharp(await shot(5, null))
    .withExif({ IFD0: { DateTime: '2021:11:03 17:02:44' } })
    .toBuffer();
  // Media data first, so that the index lies beyond the start of the file.
  const padding = Buffer.concat([Buffer.from('\0\x08\0\0mdat', 'latin1'), Buffer.alloc(2 ** 19 - 8)]);
  const moov = clip.lastIndexOf('moov') - 4;
  const long = Buffer.concat([clip.subarray(0, moov), padding, clip.subarray(moov)]);

  test.each([
    [
      'a video in the zone of a computer',
      'VID_20230714_234100.mp4',
      long,
      '2023-07-15T05:41:02',
      '2023-07-14T23:41:00-04:00',
    ],
    ['a video dated 1970', 'a.mp4', clip, '1970-01-01T00:00:00', '2023-07-15T12:41:02'],
    ['a photo dated by its mtime', 'a.jpg', changed, '2024-01-02T04:04:05', '2021-11-03T17:02:44'],
    ['a video whose zone is still unknown', 'a.mp4', clip, '2023-07-15T05:41:02', null],
    ['a video whose date was corrected', 'VID_20230714_234100.mp4', clip, '2023-07-14T18:00:00', null],
    ['a photo whose date was corrected', 'a.jpg', changed, '1999-12-31T23:00:00', null],
    ['a photo with no better date', 'a.jpg', await shot(6, null), '2024-01-02T04:04:05', null],
  ])('are dated again only for the better: %s', async (_, name, bytes, takenAt, better) => {
    for (const isDistant of [false, true]) {
      const { computer } = await linked({ 'other.txt': 'text' });
      const { library, engine } = computer;
      const destination = { kind: 'photo', album: 'Camera', name, takenAt, takenOffset: null };
      await send(library, bytes, { ...commitOf(destination), mtime: MTIME });
      if (isDistant) library.slice = async (_, start, end) => bytes.subarray(start, end);
      expect(await redate(engine, 0)).toBe(0);
      expect([await redate(engine, Infinity), await redate(engine, Infinity)]).toEqual([better ? 1 : 0, 0]);
      expect(await datesIn(computer)).toEqual([`${name} ${better ?? takenAt}`]);
    }
  });
});
