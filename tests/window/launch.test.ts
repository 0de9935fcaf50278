import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { LastSafety } from '../../src/main/service/status/safety-cache.ts';
import { safetyOf } from '../../src/main/service/status/status.ts';
import { add } from '../library/steps.ts';
import { appForTest } from './support/app.ts';

test('the library is not opened before what it was told to wait for', async () => {
  const { app } = await appForTest();
  const open = vi.spyOn(app.home, 'openEngine');
  const shown = Promise.withResolvers();
  app.openLibraryAfter(shown.promise);
  const engine = app.engine();
  await new Promise(setImmediate);
  const early = open.mock.calls.length;
  shown.resolve();
  await engine;
  expect([early, open.mock.calls.length]).toEqual([0, 1]);
});

test('Home’s last figures are given at the next launch, for the same library only', async () => {
  const { app, dir, home, library } = await appForTest();
  await add((await app.engine()).library, 'photo');
  const safety = await safetyOf(app);
  app.lastSafety.keep(safety);
  const nextLaunch = () => new LastSafety(app).read();
  expect(app.lastSafety.read()).toBeNull();
  expect(nextLaunch()).toEqual(safety);

  app.home.saveSettings({ library: join(dir, 'another') });
  expect(nextLaunch()).toBeNull();
  app.home.saveSettings({ library });
  writeFileSync(join(home, 'overview.json'), JSON.stringify({ format: 1, location: library, safety: {} }));
  expect(nextLaunch()).toBeNull();
});
