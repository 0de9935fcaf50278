import { randomBytes } from 'node:crypto';
import { CAMERA, hashesIn, LONG_AGO } from '../support/files.ts';
import { expect, test } from './support/fixture.ts';
import { albumIn } from './support/library.ts';
import { button, heading, linkCamera, smallPhoto } from './support/steps.ts';

/** Well over the uploads that a run has under way at once, which a pause lets finish. */
const COUNT = 600;

/** Starts a backup and pauses it part-way. The phone is frozen meanwhile, so that the run cannot finish first. */
async function pausePartWay(rig, launch) {
  const photo = await smallPhoto(1);
  for (let n = 0; n < COUNT; n++)
    rig.put(`${CAMERA}/${n}.jpg`, Buffer.concat([photo, randomBytes(1000 + n)]), LONG_AGO);
  const window = await launch({ env: rig.env });
  const { page, call } = window;
  await linkCamera(page);
  await button(page, 'Review changes').click();
  await expect(button(page, `Apply ${COUNT} changes`)).toBeVisible();
  rig.setSilent(true);
  await button(page, `Apply ${COUNT} changes`).click();
  await button(page, 'Pause').click();
  await expect(heading(page, 'Paused')).toBeVisible();
  rig.setSilent(false);
  await expect.poll(async () => (await call('runs.active'))[0].done).toBeGreaterThan(0);
  return window;
}

test('after the cable is pulled, the run resumes and copies nothing twice', async ({
  rig,
  launch,
  place,
}) => {
  const { page, call } = await pausePartWay(rig, launch);
  rig.setSilent(true);
  await button(page, 'Resume').click();
  await rig.unplug();
  await expect(heading(page, 'Stopped early')).toBeVisible();
  await expect(page.getByRole('radio', { name: 'Not done yet' })).toBeVisible();

  await expect(page.getByRole('navigation').getByText('Not connected')).toBeVisible();
  await rig.plug();
  await expect(page.getByRole('navigation').getByText('Connected', { exact: true })).toBeVisible();
  await button(page, 'Resume').click();
  await expect(heading(page, 'All done')).toBeVisible();
  const { items } = await call('runs.list', { offset: 0, limit: 10 });
  expect(items.reduce((sum, run) => sum + run.outcomes.copied.count, 0)).toBe(COUNT);
  expect(albumIn(place.library, 'Camera')).toEqual(hashesIn(rig.hostPath(CAMERA)));
});

test('quitting during a run ends it cleanly, and the rest is offered next time', async ({
  rig,
  launch,
  place,
}) => {
  await (await pausePartWay(rig, launch)).close();

  const { page, call, goTo } = await launch({ env: rig.env });
  await goTo('Rig Phone');
  const [run] = (await call('runs.list', { offset: 0, limit: 1 })).items;
  const copied = albumIn(place.library, 'Camera');
  expect(run.state).toBe('cancelled');
  expect(Object.keys(copied)).toHaveLength(run.outcomes.copied.count);
  expect(hashesIn(rig.hostPath(CAMERA))).toMatchObject(copied);
  await expect(
    heading(page, `${COUNT - run.outcomes.copied.count} items are not backed up yet`),
  ).toBeVisible();
});
