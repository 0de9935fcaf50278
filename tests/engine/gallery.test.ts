import { expect, test, vi } from 'vitest';
import { galleryFailed } from '../../src/main/phone/failures.ts';
import { CAMERA } from '../support/files.ts';
import { at, offloading, restoring } from './support/computer.ts';
import { backedUp, picture } from './support/toy.ts';

const photos = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, seed) => [`${seed}.jpg`, picture(seed)]));

test('a star follows its photo to another name and back, as it is when the swap runs', async () => {
  const files = { 'a.heic': picture(1), 'b.jpg': picture(2) };
  const { computer, phone } = await backedUp(files, { keepFavourites: false });
  phone.favouritePaths.add(at('b.jpg'));
  const plan = await computer.plan(offloading(CAMERA));
  phone.favouritePaths.clear();
  phone.favouritePaths.add(at('a.heic'));
  await computer.apply(plan);
  expect([...phone.favouritePaths]).toEqual([at('a.heic.jpg')]);
  await computer.restore(CAMERA);
  expect([...phone.favouritePaths]).toEqual([at('a.heic')]);
});

test('a star outlasts a pulled cable, and then a second swap while the gallery fails', async () => {
  const { computer, phone } = await backedUp({ 'a.heic': picture(1) });
  phone.favouritePaths.add(at('a.heic'));
  phone.beforeStep = (step) => step === 'announce' && phone.unplug();
  await computer.offload('a.heic');
  Object.assign(phone, { beforeStep: undefined, plugged: true, galleryFails: true });
  computer.restart();
  const plan = await computer.plan(restoring(CAMERA));
  expect(plan.warnings.map(({ message }) => message).join()).toMatch(
    /may lose its star.*could not be told of 1/,
  );
  await computer.apply(plan);
  phone.galleryFails = false;
  expect(await computer.warnings()).toEqual([]);
  expect([...phone.favouritePaths]).toEqual([at('a.heic')]);
});

test('swaps go on while the gallery scans, and it is given one scan at a time', async () => {
  const { computer, phone } = await backedUp(photos(230));
  const scan = Promise.withResolvers<void>();
  const announce = vi.spyOn(phone, 'announce').mockReturnValueOnce(scan.promise);
  const run = computer.start(await computer.plan(offloading(CAMERA)));
  await vi.waitUntil(() => computer.jobsOf(run).every(({ outcome }) => outcome === 'freed'), 60_000);
  expect(announce).toHaveBeenCalledTimes(1);
  scan.resolve();
  await run.finished;
  expect(announce.mock.calls.flatMap(([paths]) => paths)).toHaveLength(230);
});

test('a phone with no room at all is not sent a preview of every photo', async () => {
  const { computer, phone } = await backedUp(photos(60));
  phone.capacity = 0;
  const place = vi.spyOn(phone, 'place');
  const { reasons } = await computer.offload(CAMERA);
  expect(Object.values(reasons)).toEqual(
    Array(60).fill(expect.stringContaining('too full to take a preview')),
  );
  expect(new Set(place.mock.calls.map(([{ path }]) => path)).size).toBeLessThanOrEqual(32);
});

test('a card that the gallery refuses does not hold back the stars on the phone’s own storage', async () => {
  const card = '/storage/1A2B-3C4D/DCIM';
  const { computer, phone } = await backedUp({ 'a.jpg': picture(1), [`${card}/b.jpg`]: picture(2) });
  await computer.link({}, card);
  await computer.sync();
  phone.favouritePaths.add(at('a.jpg'));
  const announce = phone.announce.bind(phone);
  vi.spyOn(phone, 'announce').mockImplementation((paths, starred) =>
    paths.includes(`${card}/b.jpg`)
      ? Promise.reject(galleryFailed('no such volume'))
      : announce(paths, starred),
  );
  await computer.offload(`${card}/b.jpg`, 'a.jpg');
  expect([...phone.favouritePaths]).toEqual([at('a.jpg')]);
  expect((await computer.plan()).warnings).toMatchObject([
    { because: { code: 'gallery-not-told', count: 1 } },
  ]);
});
