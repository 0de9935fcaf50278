import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { dispatcherOf } from '../../src/main/ipc/answer.ts';
import { createService } from '../../src/main/service/service.ts';
import { add } from '../library/steps.ts';
import { LONG_AGO, writeAt } from '../support/files.ts';
import { serviceForTest } from './support/service.ts';

async function withLinkedFolder(photo: string | Uint8Array = 'photo') {
  const place = await serviceForTest();
  const folder = join(place.dir, 'card');
  writeAt(folder, 'DCIM/a.jpg', photo, LONG_AGO);
  const phoneId = await place.service.phones.addFolder(folder);
  await place.service.albums.link(phoneId, 'DCIM', { libraryAlbum: 'Card' });
  return { ...place, phoneId };
}

test('creating the service writes nothing and starts no timer', async () => {
  const { dir } = await serviceForTest();
  vi.stubEnv('ALBUMEN_HOME', join(dir, 'another'));
  const before = readdirSync(dir);
  vi.useFakeTimers();
  const service = createService({ access: 'write' });
  const timers = vi.getTimerCount();
  vi.useRealTimers();
  service.log.write('warn', 'A line');
  await service.close();
  expect([timers, readdirSync(dir)]).toEqual([0, before]);
});

test('a reader with no window plans beside the writer, and keeps no status in the home', async () => {
  const { service, home, phoneId } = await withLinkedFolder();
  await service.session.engine();
  const reader = createService({ access: 'read' });
  expect(await reader.plans.overview(phoneId)).toMatchObject({ counts: { all: 1 }, allBackedUp: false });
  await reader.status.current();
  expect(() => reader.desktop()).toThrow('This needs Albumen’s window.');
  await reader.close();
  expect(readdirSync(home).filter((name) => ['looks', 'overview.json'].includes(name))).toEqual([]);
});

test('the library’s unlinked albums are offered as mirrors, in folders that Android accepts', async () => {
  const { service, phoneId } = await withLinkedFolder();
  const { library } = await service.session.engine();
  for (const album of ['Camera', 'Card', '2015/Day 1']) await add(library, album, 'a.jpg', album);
  const offered = await service.albums.mirrorable(phoneId);
  expect(Object.fromEntries(offered.map(({ name, folder }) => [name, folder]))).toEqual({
    Camera: 'DCIM/Camera',
    '2015/Day 1': 'Pictures/2015_Day 1',
  });
});

test('the notice about freeing space counts as seen only once an offload is applied', async () => {
  const photo = await samplePhoto({ seed: 1, width: 3200, height: 2400 });
  const { service, phoneId } = await withLinkedFolder(photo);
  const call = dispatcherOf(service);
  const seenAfter = async (ticked: boolean) => {
    const reviewId = await call('review.start', { phoneId, goal: 'offload', keepDays: 0 });
    await call('review.tick', { reviewId, kind: 'offload', ticked });
    await call('review.apply', { reviewId });
    await service.activeRuns.idle(phoneId);
    return service.session.home.settings().offloadNoticeSeen;
  };
  expect([await seenAfter(false), await seenAfter(true)]).toEqual([false, true]);
});
