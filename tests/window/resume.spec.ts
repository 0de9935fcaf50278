import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { layCable } from '../support/cable.ts';
import { CAMERA, hashesIn, LONG_AGO } from '../support/files.ts';
import { expect, test } from './support/fixture.ts';
import { albumIn } from './support/library.ts';
import { apply, button, heading, linkCamera, smallPhoto, summary } from './support/steps.ts';

/** Well over the uploads that a run has under way at once, which a pause lets finish. */
const COUNT = 400;
const TRIP = 'Pictures/Trip';

test('runs that are paused, cut off and resumed', async ({ rig, launch, place }) => {
  test.setTimeout(300_000);
  /** While it says so, nothing that the phone sends arrives. */
  let isHeld = () => false;
  let released = Promise.withResolvers<void>();
  const release = () => {
    isHeld = () => false;
    released.resolve();
    released = Promise.withResolvers();
  };
  const cable = await layCable(rig, async function* (chunks) {
    for await (const chunk of chunks) {
      if (isHeld()) await released.promise;
      yield chunk;
    }
  });
  const photo = await smallPhoto(1);
  const put = (path: string, mtime = LONG_AGO) =>
    rig.put(path, Buffer.concat([photo, randomBytes(1000)]), mtime);
  for (let n = 0; n < COUNT; n++) put(`${CAMERA}/${n}.jpg`);
  const phoneId = rig.serial;
  const window = await launch({ env: rig.env });
  const { page, call, goTo } = window;
  const card = page.getByRole('region', { name: 'Rig Phone' });
  const tick = (name: string) => page.getByRole('checkbox', { name });
  async function unplug() {
    await cable.pull();
    release();
    await expect(
      page.getByRole('navigation').getByText('Not connected').or(page.getByText('Plug in Rig Phone')).first(),
    ).toBeVisible();
  }
  async function plug() {
    await cable.plug();
    await expect.poll(async () => (await call('phones.list')).phones[0].state).toBe('ready');
  }
  async function applyHeld(count: number) {
    const start = button(page, new RegExp(`^Apply ${count} changes?$`));
    await expect(start).toBeVisible();
    isHeld = () => true;
    await start.click();
    await expect(heading(page, 'Syncing')).toBeVisible();
  }

  await test.step('an instant double click on Apply starts one run, and no complaint', async () => {
    await linkCamera(page);
    await button(page, 'Review changes').click();
    await expect(button(page, `Apply ${COUNT} changes`)).toBeVisible();
    isHeld = () => true;
    await button(page, `Apply ${COUNT} changes`).evaluate((apply: HTMLElement) => {
      apply.click();
      apply.click();
    });
    await button(page, 'Pause').click();
    await expect(heading(page, 'Paused')).toBeVisible();
    await expect(page.getByRole('alert')).toHaveCount(0);
    expect((await call('runs.list', { offset: 0, limit: 10 })).total).toBe(1);
  });

  await test.step('Home calls a paused run paused, and says what to do once the phone is unplugged', async () => {
    release();
    await expect.poll(async () => (await call('runs.active'))[0].current).toBeNull();
    await goTo('Home');
    await expect(heading(page, 'A sync is paused')).toBeVisible();
    await expect(card.getByRole('button', { name: 'Resume' })).toBeVisible();
    await unplug();
    await expect(card).toContainText('Plug in Rig Phone and unlock it, then resume.');
    await expect(page.getByRole('main')).not.toContainText('Syncing');
  });

  await test.step('a paused run goes on when the phone is back, and copies nothing twice', async () => {
    await button(page, 'Show progress').click();
    await button(page, 'Resume').click();
    const refusal = page.getByRole('alert').filter({ hasText: 'The phone is not connected.' });
    await expect(refusal).toBeVisible();
    await expect(heading(page, 'Paused')).toBeVisible();
    await plug();
    await expect(refusal).toBeHidden();
    await button(page, 'Resume').click();
    await expect(heading(page, 'All done')).toBeVisible({ timeout: 90_000 });
    const { items } = await call('runs.list', { offset: 0, limit: 10 });
    expect(items).toMatchObject([{ total: COUNT, outcomes: { copied: { count: COUNT } } }]);
    expect(albumIn(place.library, 'Camera')).toEqual(hashesIn(rig.hostPath(CAMERA)));
  });

  await test.step('after a pulled cable Home offers Resume, and its review leaves unticked what was', async () => {
    for (const path of [`${CAMERA}/wanted.jpg`, `${CAMERA}/unwanted.jpg`, `${TRIP}/trip.jpg`]) put(path);
    await call('albums.link', { phoneId, album: TRIP, options: {} });
    await call('phones.refresh', { phoneId });
    await goTo('Rig Phone');
    await button(page, 'Review changes').click();
    await tick('unwanted.jpg').click();
    await applyHeld(2);
    await unplug();
    await expect(heading(page, 'Stopped early')).toBeVisible();
    await goTo('Home');
    await expect(card).toContainText('2 changes are left. Plug in Rig Phone and unlock it, then resume.');
    await plug();
    await expect(card.getByRole('button', { name: 'Resume' })).toBeVisible();
    await button(page, 'Review again').click();
    await expect(button(page, 'Apply 2 changes')).toBeVisible();
    await expect(tick('unwanted.jpg')).not.toBeChecked();
  });

  await test.step('Resume leaves an album that has been unlinked, and Done returns to where it was pressed', async () => {
    await goTo('Trip');
    await button(page, 'Album settings').click();
    await button(page, 'Unlink album').click();
    await goTo('Settings');
    await goTo('Rig Phone');
    await button(page, 'Resume').click();
    await expect(heading(page, 'Done, with 1 skipped')).toBeVisible();
    await expect(page.getByText('It was unlinked or left out after the run had stopped.')).toBeVisible();
    expect(await call('albums.inLibrary')).toEqual(['Camera']);
    expect(Object.keys(albumIn(place.library, 'Camera')).filter((name) => /wanted/.test(name))).toEqual([
      'wanted.jpg',
    ]);
    await button(page, 'Done').click();
    await expect(heading(page, 'Rig Phone')).toBeVisible();
  });

  const large = await samplePhoto({ seed: 2, width: 3000, height: 2000 });
  await test.step('Check again keeps the selection with its photo, though a new one has come before it', async () => {
    rig.put(`${TRIP}/large.jpg`, large, LONG_AGO + 100);
    await call('albums.link', { phoneId, album: TRIP, options: {} });
    await call('phones.refresh', { phoneId });
    await goTo('Trip');
    await page.getByRole('option', { name: 'large.jpg' }).click();
    put(`${TRIP}/newer.jpg`, LONG_AGO + 200);
    await button(page, 'Check again').click();
    await expect(page.getByRole('option')).toHaveCount(3);
    await expect(page.getByRole('option', { selected: true })).toContainText('large.jpg');
    await expect(summary(page)).toContainText('1 selected');
    await button(page, 'Free up space').click();
    await apply(page, 2);
    expect(Object.keys(albumIn(place.library, 'Trip'))).toEqual(['large.jpg']);
  });

  await test.step('a restore that was cut off just as its file arrived is reported as restored', async () => {
    const isBack = () => readFileSync(rig.hostPath(`${TRIP}/large.jpg`)).equals(large);
    expect(isBack()).toBe(false);
    await button(page, 'Bring back originals').click();
    isHeld = isBack;
    await button(page, 'Apply 1 change').click();
    await expect.poll(isBack).toBe(true);
    await unplug();
    await expect(page.getByRole('radio', { name: 'Not done yet' })).toBeVisible();
    await plug();
    await expect(page.getByText('Rig Phone is connected now.')).toBeVisible();
    await button(page, 'Resume').click();
    await expect(heading(page, 'All done')).toBeVisible();
    await expect(page.getByRole('radio', { name: 'Copied' })).toBeVisible();
    await button(page, 'Done').click();
    await expect(heading(page, 'Trip')).toBeVisible();
  });

  await test.step('quitting during a run ends it cleanly, and the rest is offered next time', async () => {
    for (let n = 0; n < COUNT; n++) put(`${TRIP}/${n}.jpg`);
    await button(page, 'Check again').click();
    await button(page, `Review ${COUNT + 2} changes`).click();
    await applyHeld(COUNT + 2);
    await button(page, 'Pause').click();
    await expect(heading(page, 'Paused')).toBeVisible();
    release();
    await window.close();

    const next = await launch({ env: rig.env });
    await next.goTo('Rig Phone');
    const [run] = (await next.call('runs.list', { offset: 0, limit: 1 })).items;
    const copied = albumIn(place.library, 'Trip');
    expect(run.state).toBe('cancelled');
    expect(Object.keys(copied)).toHaveLength(run.outcomes.copied.count + 1);
    expect(hashesIn(rig.hostPath(TRIP))).toMatchObject(copied);
    await expect(
      heading(next.page, `${COUNT + 3 - run.outcomes.copied.count} items are not backed up yet`),
    ).toBeVisible();
  });
});
