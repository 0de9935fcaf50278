import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { checkImmich } from '../../../src/main/library/immich/check.ts';
import { picture } from '../../engine/support/toy.ts';
import { follow, MTIME } from '../../library/steps.ts';
import { CAMERA } from '../../support/files.ts';
import { scratch } from '../../support/scratch.ts';
import { toyPhoto } from '../../support/toy-media.ts';
import { accountOn, SERVERS } from '../accounts.ts';
import { connect } from '../connect.ts';
import { accountWorld, FREE, RESTORE } from '../world.ts';

describe.for(SERVERS)('Immich %s', (server) => {
  test('a file dated only by its name keeps that time, whatever the server’s zone', async () => {
    vi.stubEnv('TZ', 'America/Los_Angeles');
    onTestFinished(() => void vi.unstubAllEnvs());
    const { account, phone, apply, newComputer } = await accountWorld(server, 0);
    phone.write(`${CAMERA}/IMG_20210505_233000.jpg`, picture(1), MTIME);
    await apply();
    await account.settle();
    expect((await account.holding(picture(1))).localDateTime).toBe('2021-05-05T23:30:00.000Z');
    expect(await (await newComputer()).engine.photos()).toMatchObject([{ takenAt: '2021-05-05T23:30:00' }]);
  });

  test('a date corrected in Immich is shown', async () => {
    const { account, engine, apply } = await accountWorld(server, 1);
    await apply();
    await account.settle();
    await account.update(await account.idOf(picture(1)), { dateTimeOriginal: '2001-02-03T04:05:06+02:00' });
    await account.settle();
    expect(await engine.photos()).toMatchObject([{ takenAt: '2001-02-03T04:05:06', takenOffset: '+02:00' }]);
  });

  test('a new computer lists all of 2,500 photos that have one time and no album', async () => {
    const account = await accountOn(server, []);
    await account.addBurst(2500);
    expect((await follow(await connect(account, { stateDir: scratch() }))).photos).toHaveLength(2500);
  });

  test('the phone’s favourites are favourites in Immich', async () => {
    const { account, phone, apply } = await accountWorld(server, 2);
    phone.favouritePaths.add(`${CAMERA}/2.jpg`);
    await apply();
    const assets = await Promise.all([1, 2].map((number) => account.holding(picture(number))));
    expect(assets.map(({ isFavorite }) => isFavorite)).toEqual([false, true]);
  });

  test('the plan says which files an external library already shows, and they are still sent', async () => {
    const { account, apply, plan, planned } = await accountWorld(server, 2);
    await account.addExternal('1.jpg', picture(1));
    await account.addExternal('2.jpg', picture(9));
    expect(await plan()).toMatchObject({
      actions: [{ because: { code: 'in-external-library' } }, { because: { code: 'new' } }],
      warnings: [{ kind: 'external', because: { names: ['1.jpg'] } }],
    });
    expect([(await apply()).outcomes, await planned()]).toEqual([
      { '1.jpg': 'copied', '2.jpg': 'copied' },
      [],
    ]);
  });

  test('one file over the quota fails alone', async () => {
    const { account, phone, apply } = await accountWorld(server, 11);
    phone.write(`${CAMERA}/0.jpg`, toyPhoto(99, 60_000), MTIME);
    await account.setQuota(50_000);
    for (const copied of [11, 0]) {
      const { state, jobs, outcomes } = await apply();
      expect([state, jobs['0.jpg']]).toMatchObject([
        'finished',
        { outcome: 'failed', reason: expect.stringMatching(/60 kB do not fit.*quota/) },
      ]);
      expect(Object.values(outcomes).filter((outcome) => outcome === 'copied')).toHaveLength(copied);
    }
    await account.setQuota(500_000);
    expect((await apply()).outcomes).toEqual({ '0.jpg': 'copied' });
  });

  test('a type that Immich refuses fails once, and then waits in quarantine', async () => {
    const { phone, engine, apply, planned } = await accountWorld(server, 1);
    phone.write(`${CAMERA}/a.jfif`, picture(2), MTIME);
    phone.write(`${CAMERA}/b.3g2`, picture(3), MTIME);
    const { outcomes, jobs } = await apply();
    expect(outcomes).toEqual({ '1.jpg': 'copied', 'a.jfif': 'failed', 'b.3g2': 'failed' });
    expect([jobs['b.3g2'].reason, await planned()]).toEqual([expect.stringContaining('not take .3g2'), []]);

    phone.rename(`${CAMERA}/a.jfif`, `${CAMERA}/a.jpg`);
    await planned();
    const held = (await engine.quarantine.list()).find(({ file }) => file.path.endsWith('a.jpg'));
    await engine.quarantine.resolve(held.id, 'retry');
    expect((await apply()).outcomes).toEqual({ 'a.jpg': 'copied' });
  });

  test.for(['before', 'after'])(
    'a photo locked %s its backup is called locked, and can be left out',
    async (when) => {
      const { account, engine, apply, plan, planned } = await accountWorld(server, 1);
      if (when === 'before') await account.upload('1.jpg', picture(1));
      else await apply();
      await account.setVisibility(await account.idOf(picture(1)), 'locked');
      await apply();
      const [held] = await engine.quarantine.list();
      expect([held.evidence, await planned()]).toEqual([expect.stringContaining('locked folder'), []]);
      await engine.quarantine.resolve(held.id, 'leave');
      expect(await plan()).toMatchObject({ actions: [], warnings: [], coverage: { gaps: [], leftOut: 1 } });
    },
  );

  test('the locked original of a preview is not called purged', async () => {
    const { account, apply, plan, onPhone } = await accountWorld(server, 1);
    await apply();
    await apply(FREE);
    const preview = onPhone('1.jpg');
    await account.setVisibility(await account.idOf(picture(1)), 'locked');
    expect(await plan()).toMatchObject({
      actions: [{ kind: 'markOrphaned', reason: expect.stringContaining('locked folder') }],
      warnings: [{ kind: 'last-copy', message: expect.stringMatching(/\(1\.jpg\) is in .* locked folder/) }],
    });
    await apply(RESTORE);
    expect(onPhone('1.jpg')).toEqual(preview);
  });

  test('the address of one of Immich’s pages is accepted', async () => {
    const { url, key } = await accountOn(server, []);
    for (const page of ['/photos', '/albums/0b0e2a52-6a0c-4c55-9d0b-3f1f2a9c7e11?at=1']) {
      expect(await checkImmich(url + page, key)).toMatchObject({ problems: [] });
      expect((await connect({ url: url + page, key }, { stateDir: scratch() })).location).toBe(url);
    }
  });
});
