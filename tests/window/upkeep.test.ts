import { existsSync, mkdirSync, readdirSync, renameSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { doUpkeep } from '../../src/main/service/maintenance/schedule.ts';
import { originalsOf, writeInPlace } from '../library/disk.ts';
import { add, textOf } from '../library/steps.ts';
import { appForTest } from './support/app.ts';

const inDays = (days: number) => Date.now() + days * 86_400_000;

test('the library is checked when a check is due, and damage is announced', async () => {
  const { app, library, notices } = await appForTest();
  await add((await app.engine()).library, 'original');
  writeInPlace(originalsOf(library)[0], 'origina?');
  for (const days of [0, 29]) await doUpkeep(app, inDays(days));
  app.home.saveSettings({ scrubDays: null });
  await doUpkeep(app, inDays(31));
  expect([app.verifiedAt, notices]).toEqual([null, []]);

  app.home.saveSettings({ scrubDays: 30 });
  await doUpkeep(app, inDays(31));
  expect(notices).toMatchObject([{ title: 'Your library has damaged files' }]);
  expect(app.chores.latest('verify').result).toMatchObject({ problems: [{ name: 'a.jpg' }] });
  await doUpkeep(app, inDays(29));
  expect(notices).toHaveLength(1);
});

test('times written under a clock that ran ahead put off neither the check nor the copy', async () => {
  const { app, dir } = await appForTest();
  const { library } = await app.engine();
  mkdirSync(join(dir, 'copy'));
  await app.chores.startCopy(join(dir, 'copy'));
  await add(library, 'original');
  const names = ['since', 'verifiedAt', 'copiedAt', 'copyTriedAt', 'copyVerifiedAt'];
  app.home.upkeep.note(Object.fromEntries(names.map((name) => [name, inDays(5 * 365)])));

  await doUpkeep(app, Date.now());
  const { since: _since, ...times } = app.home.upkeep.times();
  expect(Math.max(...Object.values(times))).toBeLessThanOrEqual(Date.now());
  expect(originalsOf(join(dir, 'copy'))).toHaveLength(1);
  await doUpkeep(app, inDays(0.5));
  expect(app.home.upkeep.times()).toMatchObject(times);
});

test('a check that is stopped does not count as one', async () => {
  const { app } = await appForTest();
  await add((await app.engine()).library, 'original');
  const checking = app.chores.verify();
  app.chores.stop();
  expect([await checking, app.verifiedAt]).toEqual([null, null]);
});

test('the log keeps two files of a megabyte', async () => {
  const { app } = await appForTest();
  for (let line = 0; line < 400; line++) app.log.write('info', 'x'.repeat(10_000));
  const logs = dirname(app.log.file);
  expect(readdirSync(logs)).toEqual(['albumen.log', 'albumen.old.log']);
  for (const name of readdirSync(logs)) expect(statSync(join(logs, name)).size).toBeLessThan(1_100_000);
});

test('the second copy waits for its disk, catches up by itself, and can become the library', async () => {
  const { app, dir } = await appForTest();
  const [copy, unplugged] = [join(dir, 'copy'), join(dir, 'unplugged')];
  const { library } = await app.engine();
  mkdirSync(copy);
  await add(library, 'first');
  expect(await app.chores.startCopy(copy)).toMatchObject({ count: 1, failed: 0 });
  const { versionId } = await add(library, 'second', 'b.jpg');

  renameSync(copy, unplugged);
  await doUpkeep(app, inDays(2));
  expect(existsSync(copy)).toBe(false);
  renameSync(unplugged, copy);
  await doUpkeep(app, inDays(2));
  expect(app.chores.latest('copy').result).toMatchObject({ count: 1, failed: 0 });

  await app.changeLibrary({ location: copy });
  expect(await textOf((await app.engine()).library, versionId)).toBe('second');
  expect(app.home.settings().secondCopy).toBeNull();
});
