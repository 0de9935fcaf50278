import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { backUpOnConnect } from '../../src/main/service/on-connect.ts';
import { onlyAdding } from '../../src/main/service/reviews/answers.ts';
import { cameOverMtp } from '../../src/shared/mtp.ts';
import { createStandInBus } from '../support/mtp/stand-in.ts';
import { describeOnRig, rigForTest } from '../support/on-rig.ts';
import { serviceForTest } from './support/service.ts';

describeOnRig('a phone that gains a better connection', () => {
  test('finishes its run on the one it began with', async () => {
    const rig = await rigForTest({ plain: true });
    const { service } = await serviceForTest();
    vi.stubEnv('ANDROID_ADB_SERVER_PORT', String(rig.serverPort));
    for (let n = 0; n < 5; n++) rig.put(`DCIM/Camera/${n}.jpg`, `photo ${n}`, 1_700_000_000);
    await rig.adb('disconnect', rig.address);
    const ready = new Promise((resolve) => service.events.once('phoneReady', resolve));
    // Of two addresses, adb lists the number first.
    await (await service.phones.wireless()).connect(rig.address.replace('127.0.0.1', 'localhost'));
    await ready;
    await service.phones.use(rig.serial, (phone) =>
      service.session.home.albums.link(phone, 'DCIM/Camera', {}),
    );
    const { plan } = await service.plans.current(rig.serial);
    const run = await service.runs.apply(plan, onlyAdding(plan.actions));
    run.pause();

    const noticed = new Promise((resolve) =>
      service.events.on('changed', (topics) => topics.length || resolve(null)),
    );
    await (await service.phones.wireless()).connect(rig.address);
    await noticed;
    run.resume();
    expect(await run.finished).toMatchObject({ state: 'finished', outcomes: { copied: { count: 5 } } });
    expect(service.phones.list().phones).toMatchObject([{ id: rig.serial, state: 'ready' }]);
  });

  test('is one phone over MTP and ADB, and is backed up as either comes and goes', async () => {
    const rig = await rigForTest({ plain: true });
    const usb = createStandInBus();
    onTestFinished(usb.remove);
    const put = (name) => rig.put(`DCIM/Camera/${name}`, `photo ${name}`, 1_700_000_000);
    for (const name of ['a.jpg', 'b.jpg']) put(name);
    await rig.unplug();
    const device = usb.add({ serial: rig.serial, dir: join(rig.hostPath('DCIM'), '..'), pausesAt: 'b.jpg' });
    const { service } = await serviceForTest();
    vi.stubEnv('ANDROID_ADB_SERVER_PORT', String(rig.serverPort));
    vi.stubEnv('ALBUMEN_USB', usb.env.ALBUMEN_USB);
    const { phones, session, plans, runs } = service;
    const patiently = { timeout: 60_000 };
    const listedAs = (kind) =>
      expect
        .poll(() => phones.list().phones, patiently)
        .toMatchObject([{ id: rig.serial, kind, state: 'ready' }]);
    const sources = async () => {
      const photos = await (await session.engine()).photos();
      return photos
        .map(({ name, versions }) => `${name}${cameOverMtp(versions[0]) ? ' over MTP' : ''}`)
        .sort();
    };
    await phones.watch();
    await listedAs('mtp');
    await phones.use(rig.serial, (phone) => session.home.albums.link(phone, 'DCIM/Camera', {}));
    session.home.saveSettings({ backUpOnConnect: true });
    backUpOnConnect(service);

    const { plan } = await plans.current(rig.serial);
    const run = await runs.apply(plan, onlyAdding(plan.actions));
    put('c.jpg');
    await rig.plug();
    await listedAs('adb');
    device.update({ pausesAt: undefined });
    expect(await run.finished).toMatchObject({ state: 'finished', outcomes: { copied: { count: 2 } } });
    await expect.poll(sources, patiently).toEqual(['a.jpg over MTP', 'b.jpg over MTP', 'c.jpg']);

    await service.activeRuns.idle(rig.serial);
    await plans.current(rig.serial);
    put('d.jpg');
    await rig.unplug();
    await listedAs('mtp');
    await expect
      .poll(sources, patiently)
      .toEqual(['a.jpg over MTP', 'b.jpg over MTP', 'c.jpg', 'd.jpg over MTP']);
  });
});
