import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { dispatcherOf } from '../../src/main/ipc/answer.ts';
import { answerCommand } from '../../src/main/ipc/commands.ts';
import { Command } from '../../src/main/service/command/command.ts';
import { bucketSites, type CopySite, serverSite } from '../copies/sites.ts';
import { picture } from '../engine/support/real.ts';
import { originalsOf, writeInPlace } from '../library/disk.ts';
import { add } from '../library/steps.ts';
import { CAMERA, sha256 } from '../support/files.ts';
import { servicesSkipReason } from '../support/server-services.ts';
import { serviceForTest } from './support/service.ts';

const TEXTS = ['first', 'second'];

/** A library of two photos. `lose` removes both, also from `Albums/`. */
async function twoPhotos() {
  const { service, dir, library: folder } = await serviceForTest();
  const { library } = await service.session.engine();
  for (const text of TEXTS) await add(library, text, `${text}.jpg`);
  const call = dispatcherOf(service);
  async function lose() {
    await library.storage.albums.catchUp();
    for (const file of originalsOf(folder)) rmSync(file);
    rmSync(join(folder, 'Albums'), { recursive: true });
    await call('repair.find', undefined);
  }
  const stored = () => originalsOf(folder).map((file) => readFileSync(file, 'utf8'));
  return { service, dir, library, call, lose, stored };
}

async function expectMendingFrom(site: CopySite, secret) {
  const { service, call, lose, stored } = await twoPhotos();
  const { location } = site.address;
  const { id } = await service.copies.add(location, { secret, raise: false });
  await service.copies.update([{ id, thorough: false }]);
  await site.damage(sha256('second'), 'altered');
  await lose();
  await call('repair.mend', undefined);
  expect(await call('repair.damaged', { offset: 0, limit: 10 })).toMatchObject({
    items: [
      { name: 'second.jpg', outcome: 'failed', reason: expect.stringContaining('no whole copy was found') },
      { name: 'first.jpg', outcome: 'mended', reason: expect.stringContaining(location) },
    ],
  });
  expect(stored()).toEqual(['first']);
}

describe('Repair takes good bytes, and no others', () => {
  const newBucket = bucketSites();

  test('from a copy on a server', async () => {
    const site = await serverSite();
    await expectMendingFrom(site, { token: site.server.token });
  });

  test.skipIf(servicesSkipReason)('from a copy in a bucket', async () => {
    const site = await newBucket();
    const { env } = site.address;
    await expectMendingFrom(site, {
      endpoint: env.ALBUMEN_S3_ENDPOINT,
      region: '',
      accessKey: env.ALBUMEN_S3_ACCESS_KEY,
      secretKey: env.ALBUMEN_S3_SECRET_KEY,
    });
  });
});

test('a check that is stopped vouches for nothing, and mending that is stopped keeps what it did', async () => {
  const { service, dir, library, call, lose, stored } = await twoPhotos();
  const { id } = await service.copies.add(join(dir, 'copy'), { raise: false });
  await service.copies.update([{ id, thorough: false }]);
  function stopAt(method: 'verify' | 'stage') {
    const spy = vi.spyOn(library, method).mockImplementation(async (...args) => {
      spy.mockRestore();
      await call('repair.stop', undefined);
      return library[method](...args);
    });
  }
  const view = () => call('repair.view', undefined);

  await call('repair.find', undefined);
  expect(await view()).toMatchObject({ checked: { count: 2 } });
  stopAt('verify');
  await call('repair.find', undefined);
  expect(await view()).toMatchObject({ doing: null, checked: null });

  await lose();
  stopAt('stage');
  await call('repair.mend', undefined);
  expect(await view()).toMatchObject({ doing: null, damage: { mended: 1, failed: 0, untried: 1 } });
  await call('repair.mend', undefined);
  expect(stored().sort()).toEqual(TEXTS);
});

test('a restore that is skipped as stale is reported as not restored', async () => {
  const { service, dir } = await serviceForTest();
  const [folder, file] = [join(dir, 'phone'), join(dir, 'phone', CAMERA, 'a.jpg')];
  mkdirSync(join(folder, CAMERA), { recursive: true });
  writeFileSync(file, await picture(1));
  service.session.home.saveSettings({ previewEdge: 640 });
  const command = new Command(service, { access: 'write', folder }, () => service.session.engine());
  onTestFinished(() => command.end());
  const call = answerCommand(command, () => {});
  async function run(goal: string, afterPlanning = () => {}) {
    await call('review.plan', { goal, paths: [goal === 'sync' ? CAMERA : `${CAMERA}/a.jpg`] });
    afterPlanning();
    await call('review.answer', {});
    await call('review.run', undefined);
    return call('review.result', undefined);
  }
  await service.session.home.albums.link(await command.phone(), CAMERA, {});
  await run('sync');
  expect(await run('offload')).toMatchObject({ report: { outcomes: { freed: { count: 1 } } } });
  expect(await run('restore', () => writeInPlace(file, 'changed'))).toMatchObject({
    report: { skipped: [{ kind: 'restore' }], failed: [] },
    warnings: [{ kind: 'not-restored', message: `The restore fails for ${CAMERA}/a.jpg.` }],
  });
});
