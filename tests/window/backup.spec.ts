import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { CAMERA, hashesIn, LONG_AGO } from '../support/files.ts';
import { expect, test } from './support/fixture.ts';
import { albumIn } from './support/library.ts';
import {
  apply,
  button,
  heading,
  linkCamera,
  linkFolder,
  reviewAndApply,
  smallPhoto,
} from './support/steps.ts';

const HOSTILE = [
  '<img src=x onerror=alert(1)>.jpg',
  `it's "$(reboot)" & more.jpg`,
  '-rf 100% #1?.jpg',
  'Море 🌊.jpg',
];

test('a phone plugged in during the guide is linked, reviewed and backed up exactly', async ({
  rig,
  launch,
  place,
}) => {
  const names = ['IMG_1.jpg', ...HOSTILE];
  for (const [seed, name] of names.entries()) rig.put(`${CAMERA}/${name}`, await smallPhoto(seed), LONG_AGO);
  const originals = hashesIn(rig.hostPath(CAMERA));
  rig.put(`${CAMERA}/.trashed-1-old.jpg`, await smallPhoto(99), LONG_AGO);
  await rig.unplug();
  const { page, goTo, call } = await launch({ env: rig.env, guide: true });

  await expect(page.getByText(place.library)).toBeVisible();
  await button(page, 'Continue').click();
  await expect(heading(page, 'No phone is connected')).toBeVisible();
  await rig.plug();
  await expect(heading(page, 'Rig Phone is connected')).toBeVisible();
  await button(page, 'Choose albums').click();

  await linkCamera(page);
  await expect(heading(page, '5 items are not backed up yet')).toBeVisible();
  await button(page, 'Review changes').click();
  for (const name of names) await expect(page.getByText(name, { exact: true })).toBeVisible();
  await button(page, /^Left alone/).click();
  await expect(page.getByText('.trashed-1-old.jpg')).toBeVisible();
  await button(page, 'Apply 5 changes').click();
  await expect(page.getByRole('radio', { name: 'Copied 5' })).toBeVisible();
  await button(page, 'Done').click();

  await expect(heading(page, 'Linked albums are backed up')).toBeVisible();
  expect(Object.values(albumIn(place.library, 'Camera')).sort()).toEqual(Object.values(originals).sort());
  expect(await call('plans.overview', { phoneId: rig.serial })).toMatchObject({ actions: 0 });

  await goTo('Camera');
  await expect(page.getByRole('option', { name: 'Backed up' })).toHaveCount(5);
  for (const name of names) await expect(page.getByText(name, { exact: true })).toBeVisible();
  await rig.unplug();
  await expect(heading(page, 'Plug in this phone')).toBeVisible();
  await goTo('Activity');
  await expect(button(page, /^5 copied Rig Phone · All done/)).toBeVisible();
});

test('only what is ticked is done, and a deletion left unticked is not offered again', async ({
  launch,
  place,
}) => {
  for (const seed of [1, 2, 3]) place.put(`${CAMERA}/${seed}.jpg`, await smallPhoto(seed));
  const window = await launch();
  const { page } = window;
  const inLibrary = () => Object.keys(albumIn(place.library, 'Camera'));
  await linkFolder(window, place.folder);
  await button(page, 'Review changes').click();
  await page.getByRole('checkbox', { name: '3.jpg' }).uncheck();
  await page.getByText('1.jpg', { exact: true }).click({ modifiers: ['Shift'] });
  await expect(page.getByRole('checkbox', { name: '2.jpg' })).not.toBeChecked();
  await page.getByRole('checkbox', { name: '1.jpg' }).check();
  await page.getByRole('checkbox', { name: '2.jpg' }).check();
  await apply(page, 2);
  expect(inLibrary()).toEqual(['1.jpg', '2.jpg']);

  rmSync(join(place.folder, CAMERA, '1.jpg'));
  await button(page, 'Check again').click();
  await button(page, 'Review changes').click();
  await expect(page.getByRole('checkbox', { name: 'Move to the trash: all' })).not.toBeChecked();
  await expect(page.getByText('Asked only once')).toBeVisible();
  await apply(page, 1);
  await expect(heading(page, 'Linked albums are backed up')).toBeVisible();
  expect(inLibrary()).toEqual(['1.jpg', '2.jpg', '3.jpg']);
});

test('an album that has emptied offers no deletion until the person confirms it', async ({
  launch,
  place,
}) => {
  for (const seed of [1, 2]) place.put(`${CAMERA}/${seed}.jpg`, await smallPhoto(seed));
  const window = await launch();
  const { page } = window;
  await linkFolder(window, place.folder);
  await reviewAndApply(page, 2);

  for (const name of ['1.jpg', '2.jpg']) renameSync(join(place.folder, CAMERA, name), join(place.dir, name));
  await button(page, 'Check again').click();
  await expect(button(page, 'I removed them myself')).toBeVisible();
  await expect(button(page, 'Review changes')).toBeHidden();
  await button(page, 'I removed them myself').click();
  await button(page, 'Review changes').click();
  await page.getByRole('checkbox', { name: 'Move to the trash: all' }).check();
  await apply(page, 2);
  expect(await window.call('library.facts')).toMatchObject({ count: 0 });
});
