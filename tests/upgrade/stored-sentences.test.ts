// The release stored sentences where today's index stores codes.
import { copyFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { supplyReleased } from '../../scripts/setup/released.mjs';
import { realSources } from '../../src/common/sources.ts';
import { openFolderPhone } from '../../src/main/phone/folder/folder-phone.ts';
import { smallPhoto, testCli } from '../cli/fixtures.ts';
import { at } from '../engine/support/computer.ts';
import { media } from '../engine/support/real.ts';
import { createComputer } from '../engine/support/world.ts';
import { openAt } from '../library/disk.ts';
import { CAMERA, LONG_AGO, writeAt } from '../support/files.ts';
import { scratch } from '../support/scratch.ts';

test("the release's sentences still show, and its open jobs resume", { timeout: 600_000 }, async () => {
  const folder = scratch();
  const released = await testCli({ bin: supplyReleased(), folder });
  for (const [seed, name] of ['held.jpg', 'to hold.jpg', 'stays.jpg', 'goes.jpg'].entries()) {
    writeAt(folder, at(name), await smallPhoto(seed + 1), LONG_AGO);
  }
  writeAt(folder, at('broken.jpg'), 'no picture', LONG_AGO);
  await released.text('link', CAMERA);
  await released.text('settings', 'previewEdge', '640');
  await released.text('apply');
  const refused = await released.json('offload', at('broken.jpg'));
  const photos = await released.json('photos');
  const trash = (name) => released.text('trash', 'put', photos.find((photo) => photo.name === name).id);
  await trash('held.jpg');
  await released.text('apply');
  const [held] = await released.json('quarantine', 'list');

  await trash('to hold.jpg');
  copyFileSync(join(folder, at('stays.jpg')), join(folder, at('copy.jpg')));
  rmSync(join(folder, at('goes.jpg')));
  const { actions } = await released.json('plan');
  // No job can be closed, so the run stops with all of them open.
  const index = new Database(join(released.home, 'index.sqlite'));
  index.exec("create trigger stop before update on jobs begin select raise(abort, 'Stop.'); end");
  const stopped = JSON.parse((await released.run('--json', 'apply', '--approve', 'trash')).stdout);
  index.exec('drop trigger stop').close();
  expect(stopped).toMatchObject({ state: 'stopped', open: 3 });

  const phone = await openFolderPhone(folder);
  const parts = { phone, library: await openAt(released.library), media, sources: realSources };
  const computer = createComputer({ ...parts, dir: released.home });
  const [{ reason }] = refused.skipped;
  expect(computer.jobsOf(refused)).toMatchObject([{ reason, because: { code: 'other', text: reason } }]);
  expect(computer.jobsOf(stopped).map((job) => job.reason)).toEqual(actions.map((action) => action.reason));

  expect((await computer.report(await computer.engine.resume(phone, stopped.id))).jobs).toEqual({
    'link copy.jpg': 'already-there',
    'quarantine to hold.jpg': 'updated',
    'trash goes.jpg': 'updated',
  });
  const evidence = (await computer.engine.quarantine.list()).map((item) => item.evidence);
  expect(evidence).toEqual([held.reason, actions.find(({ kind }) => kind === 'quarantine').reason]);
  expect(await computer.left({ goal: 'offload', paths: [CAMERA], keepDays: 0 })).toMatchObject({
    'broken.jpg': reason,
    'held.jpg': `In quarantine. ${held.reason}`,
  });
});
