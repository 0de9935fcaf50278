import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { doDueMaintenance } from '../../src/main/service/maintenance/schedule.ts';
import { originalsOf, writeInPlace } from '../library/disk.ts';
import { add, commitOf, send, textOf } from '../library/steps.ts';
import { LONG_AGO, writeAt } from '../support/files.ts';
import { scratch } from '../support/scratch.ts';
import { serviceForTest } from './support/service.ts';

const inDays = (days: number) => Date.now() + days * 86_400_000;

test('the library is checked when a check is due, and damage is announced', async () => {
  const { service, library, notices } = await serviceForTest();
  await add((await service.session.engine()).library, 'original');
  writeInPlace(originalsOf(library)[0], 'origina?');
  for (const days of [0, 29]) await doDueMaintenance(service, inDays(days));
  service.session.home.saveSettings({ scrubDays: null });
  await doDueMaintenance(service, inDays(31));
  expect([(await service.library.facts()).verifiedAt, notices]).toEqual([null, []]);

  service.session.home.saveSettings({ scrubDays: 30 });
  await doDueMaintenance(service, inDays(31));
  expect(notices).toMatchObject([{ title: 'Your library has damaged files' }]);
  expect(service.maintenance.latest('verify').result).toMatchObject({ problems: [{ name: 'a.jpg' }] });
  await doDueMaintenance(service, inDays(29));
  expect(notices).toHaveLength(1);
});

test('an archive that was not read to its end is taken up again, then scanned daily, and a loss is announced', async () => {
  const { service, notices } = await serviceForTest();
  const dir = scratch();
  for (const name of ['a.jpg', 'b.jpg']) writeAt(dir, name, name, LONG_AGO);
  await service.archives.add(dir, null);
  const state = async () => (await service.archives.list()).archives[0];
  await doDueMaintenance(service, Date.now());
  expect(await state()).toMatchObject({ complete: true, files: { count: 2 } });
  rmSync(join(dir, 'a.jpg'));
  await doDueMaintenance(service, inDays(0.5));
  expect(notices).toEqual([]);
  await doDueMaintenance(service, inDays(1.5));
  expect(notices).toMatchObject([{ title: 'An archive has lost files' }]);
});

test('photos from before this start are dated again in the background, once', async () => {
  const { service } = await serviceForTest();
  const engine = await service.session.engine();
  const place = { kind: 'photo', album: 'Camera', name: 'IMG_20120529_085506.jpg' };
  await send(
    engine.library,
    'one',
    commitOf({ ...place, takenAt: '1970-01-01T00:00:00', takenOffset: null }),
  );
  const start = vi.spyOn(performance, 'timeOrigin', 'get').mockReturnValue(inDays(1));
  onTestFinished(() => start.mockRestore());
  const redate = vi.spyOn(engine.library, 'redate');
  for (const _ of [1, 2]) await doDueMaintenance(service, Date.now());
  expect(await engine.photos()).toMatchObject([{ takenAt: '2012-05-29T08:55:06' }]);
  expect(redate).toHaveBeenCalledOnce();
  expect(service.session.home.maintenanceTimes.read()).toHaveProperty('redatedAt');
});

test('times written under a clock that ran ahead put off neither the check nor the copy', async () => {
  const { service, dir, home } = await serviceForTest();
  const { library } = await service.session.engine();
  const copy = join(dir, 'copy');
  await service.copies.add(copy, { raise: false });
  await add(library, 'original');
  const ahead = inDays(5 * 365);
  service.session.home.maintenanceTimes.save({ since: ahead, verifiedAt: ahead });
  const [entry] = service.session.home.copies().inUse;
  const copies = [{ ...entry, completedAt: ahead, triedAt: ahead, verifiedAt: ahead }];
  writeFileSync(join(home, 'copies.json'), JSON.stringify({ format: 1, copies }));
  const times = () => {
    const [{ completedAt, triedAt, verifiedAt }] = service.session.home.copies().inUse;
    return [completedAt, triedAt, verifiedAt, service.session.home.maintenanceTimes.read().verifiedAt];
  };

  await doDueMaintenance(service, Date.now());
  const after = times();
  expect(Math.max(...after)).toBeLessThanOrEqual(Date.now());
  expect(originalsOf(copy)).toHaveLength(1);
  await doDueMaintenance(service, inDays(0.5));
  expect(times()).toEqual(after);
});

test('a check that is stopped does not count as one', async () => {
  const { service } = await serviceForTest();
  await add((await service.session.engine()).library, 'original');
  const checking = service.maintenance.verify();
  service.maintenance.stop();
  expect([await checking, (await service.library.facts()).verifiedAt]).toEqual([null, null]);
});

test('the log keeps two files of a megabyte', async () => {
  const { service } = await serviceForTest();
  for (let line = 0; line < 400; line++) service.log.write('info', 'x'.repeat(10_000));
  const logs = dirname(service.log.file);
  expect(readdirSync(logs)).toEqual(['albumen.log', 'albumen.old.log']);
  for (const name of readdirSync(logs)) expect(statSync(join(logs, name)).size).toBeLessThan(1_100_000);
});

test('the second copy waits for its disk, catches up by itself, and can become the library', async () => {
  const { service, dir } = await serviceForTest();
  const [copy, unplugged] = [join(dir, 'copy'), join(dir, 'unplugged')];
  const { library } = await service.session.engine();
  mkdirSync(copy);
  await add(library, 'first');
  const { id } = await service.copies.add(copy, { raise: false });
  expect(await service.copies.update([{ id, thorough: true }])).toMatchObject([{ copied: 1, failed: [] }]);
  const { versionId } = await add(library, 'second', 'b.jpg');

  renameSync(copy, unplugged);
  await doDueMaintenance(service, inDays(2));
  expect(existsSync(copy)).toBe(false);
  renameSync(unplugged, copy);
  await doDueMaintenance(service, inDays(2));
  expect(service.maintenance.latest('copy').result).toMatchObject({ count: 1, failed: 0 });

  await service.library.change({ location: copy });
  expect(await textOf((await service.session.engine()).library, versionId)).toBe('second');
  expect(service.session.home.settings().secondCopy).toBeNull();
  expect(await service.copies.list()).toMatchObject({ copies: [], unused: [{ id, why: 'is-library' }] });
});
