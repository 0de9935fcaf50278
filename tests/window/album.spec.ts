import { readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { sampleVideo } from '../../scripts/samples/video.ts';
import { originalsOf } from '../library/disk.ts';
import { CAMERA, hashesIn, LONG_AGO } from '../support/files.ts';
import { hasSharedMedia, sharedMedia } from '../support/shared-media.ts';
import { expect, test } from './support/fixture.ts';
import { albumIn } from './support/library.ts';
import { apply, button, heading, linkFolder, reviewAndApply, smallPhoto } from './support/steps.ts';

test('every real phone’s file gets an upright thumbnail, or a placeholder naming its format', async ({
  launch,
  place,
}) => {
  test.skip(!hasSharedMedia, 'the real phones’ files are not beside the checkout');
  for (const { name, path } of sharedMedia) place.put(`${CAMERA}/${name}`, readFileSync(path));
  place.put(`${CAMERA}/broken.jpg`, 'not a picture');
  const window = await launch();
  const { page } = window;
  await window.resize(1700, 1150);
  await linkFolder(window, place.folder);
  await window.goTo('Camera');

  const tile = (name: string) =>
    page.getByRole('option').filter({ has: page.getByText(name, { exact: true }) });
  await expect(tile('broken.jpg').getByRole('img', { name: 'No picture of this JPG file' })).toBeVisible({
    timeout: 60_000,
  });
  for (const { name, width, height } of sharedMedia) {
    const shape = () =>
      tile(name).evaluate((element) => {
        const image = element.querySelector('img');
        return image
          ? image.naturalWidth / image.naturalHeight
          : element.querySelector('.placeholder').textContent;
      });
    await expect.poll(shape, { message: name, timeout: 60_000 }).not.toBeNaN();
    const shown = await shape();
    if (shown === 'DNG') continue;
    expect(shown / (width / height), name).toBeCloseTo(1, 1);
  }
});

test('a long album is paged, and selections cover rows that were never loaded', async ({ launch, place }) => {
  for (let n = 0; n < 1500; n++) place.put(`${CAMERA}/${n}.jpg`, `file ${n}`, LONG_AGO - n);
  const window = await launch();
  const { page } = window;
  await linkFolder(window, place.folder);
  await window.goTo('Camera');
  const tile = (n: number) => page.getByRole('option').getByText(`${n}.jpg`, { exact: true });

  await tile(1).click();
  await page.getByRole('listbox').evaluate((grid) => grid.scrollTo(0, grid.scrollHeight));
  await tile(1498).click({ modifiers: ['Shift'] });
  await expect(page.getByText('1,498 selected')).toBeVisible();
  await tile(1497).click({ modifiers: ['ControlOrMeta'] });
  await expect(page.getByText('1,497 selected')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+a');
  await expect(page.getByText('1,500 selected')).toBeVisible();
  expect(await page.getByRole('option').count()).toBeLessThan(100);
});

test('an album counts previews as Home does, plays a freed video, and checks its badges', async ({
  launch,
  place,
}) => {
  const kept = await smallPhoto(1);
  place.put(`${CAMERA}/kept.jpg`, kept);
  place.put(`${CAMERA}/freed.jpg`, await samplePhoto({ seed: 2, width: 1600, height: 1200 }));
  place.put(`${CAMERA}/clip.mp4`, await sampleVideo({ seed: 3, width: 640, height: 480 }));
  const window = await launch();
  const { page, goTo } = window;
  const tile = (name: string) => page.getByRole('option', { name });
  const tab = (name: string) => page.getByRole('radio', { name, exact: true });
  await window.call('app.save', { previewEdge: 640, keepDays: 0 });
  await linkFolder(window, place.folder);
  await reviewAndApply(page, 3);
  await button(page, 'Free up space').click();
  await page.getByRole('checkbox', { name: 'kept.jpg' }).uncheck();
  await apply(page, 2);

  await goTo('Home');
  await expect(page.locator('.figures').first()).toContainText(
    /In both1 .*Only in the library2 .*2 previews/,
  );
  await goTo('Camera');
  for (const [name, tiles] of Object.entries({
    'In both 1': ['kept.jpg'],
    'Only in the library 2': ['clip.mp4.jpg', 'freed.jpg'],
    'Previews 2': ['clip.mp4.jpg', 'freed.jpg'],
  })) {
    await tab(name).check();
    await expect.poll(async () => (await page.locator('.tile > p').allTextContents()).sort()).toEqual(tiles);
  }

  await test.step('a freed video is marked as a video, and plays from the library', async () => {
    await expect(page.getByRole('img', { name: 'Video' })).toHaveCount(1);
    await tile('Video Preview clip.mp4.jpg').dblclick();
    await expect(page.locator('video')).toHaveJSProperty('videoWidth', 640);
    await expect(page.locator('video')).toHaveJSProperty('ended', true);
    await page.keyboard.press('Escape');
  });

  await test.step('an original that the library has lost is not called backed up', async () => {
    await tab('In both 1').check();
    await expect(tile('kept.jpg').getByRole('img', { name: 'Backed up', exact: true })).toBeVisible();
    for (const file of originalsOf(place.library)) if (statSync(file).size === kept.length) rmSync(file);
    await tab('All 3').check();
    await expect(tile('kept.jpg')).toContainText('Not backed up');
    await expect(tab('In both 0')).toBeVisible();
  });
});

test('a folder is backed up and looked through with the keyboard alone', async ({ launch, place }) => {
  for (const seed of [1, 2, 3]) place.put(`${CAMERA}/${seed}.jpg`, await smallPhoto(seed), LONG_AGO - seed);
  const { page, pickFolder } = await launch({ guide: true });
  await pickFolder(place.folder);
  async function reach(target) {
    await expect(target).toBeVisible();
    for (let presses = 0; presses < 40; presses++) {
      if (await target.evaluate((element) => element === document.activeElement)) break;
      await page.keyboard.press('Tab');
    }
    await expect(target).toBeFocused();
  }
  async function press(target, key = 'Enter') {
    await reach(target);
    await page.keyboard.press(key);
  }

  for (const name of ['Continue', 'Use a folder instead…', 'Link Camera', 'Link album', 'Review changes']) {
    await press(button(page, name));
  }
  await press(page.getByRole('checkbox', { name: '1.jpg' }), 'ArrowDown');
  await expect(page.getByRole('checkbox', { name: '2.jpg' })).toBeFocused();
  await page.keyboard.press('Space');
  await press(button(page, 'Apply 2 changes'));
  await expect(heading(page, 'All done')).toBeVisible();
  expect(Object.keys(albumIn(place.library, 'Camera'))).toEqual(['1.jpg', '3.jpg']);

  await press(page.getByRole('navigation').getByRole('button', { name: 'Camera' }));
  await press(page.getByRole('listbox'), 'Shift+ArrowRight');
  await expect(page.getByRole('option', { selected: true })).toHaveCount(2);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog', { name: '2.jpg' })).toContainText('Not backed up');
  await page.keyboard.press('ArrowRight');
  await expect(page.getByRole('dialog', { name: '3.jpg' })).toContainText(
    hashesIn(join(place.folder, CAMERA))['3.jpg'],
  );
  await page.keyboard.press('Escape');
  await expect(page.getByRole('listbox')).toBeFocused();
  await press(page.getByRole('radio', { name: 'All 3' }), 'ArrowRight');
  await expect(page.getByRole('option')).toHaveCount(1);
});
