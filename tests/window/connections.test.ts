import { expect, test, vi } from 'vitest';
import { onlyAdding } from '../../src/main/service/reviews/answers.ts';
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
});
