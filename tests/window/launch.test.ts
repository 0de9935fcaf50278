import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { SafetyCache } from '../../src/main/service/status/safety-cache.ts';
import { add } from '../library/steps.ts';
import { serviceForTest } from './support/service.ts';

test('the library is not opened before what it was told to wait for', async () => {
  const { service } = await serviceForTest();
  const open = vi.spyOn(service.session.home, 'openEngine');
  const shown = Promise.withResolvers();
  service.session.openLibraryAfter(shown.promise);
  const engine = service.session.engine();
  await new Promise(setImmediate);
  const early = open.mock.calls.length;
  shown.resolve();
  await engine;
  expect([early, open.mock.calls.length]).toEqual([0, 1]);
});

test('Home’s last figures are given at the next launch, for the same library only', async () => {
  const { service, dir, home, library } = await serviceForTest();
  await add((await service.session.engine()).library, 'photo');
  const status = await service.status.current();
  const nextLaunch = () => new SafetyCache(service).read();
  expect(service.status.cached()).toBeNull();
  expect(nextLaunch()).toEqual({ library: status.library, phones: [] });

  service.session.home.saveSettings({ library: join(dir, 'another') });
  expect(nextLaunch()).toBeNull();
  service.session.home.saveSettings({ library });
  writeFileSync(join(home, 'overview.json'), JSON.stringify({ format: 1, location: library, safety: {} }));
  expect(nextLaunch()).toBeNull();
});
