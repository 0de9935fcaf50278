import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CAMERA, hashesIn, LONG_AGO } from '../support/files.ts';
import { hasSharedMedia, sharedMedia } from '../support/shared-media.ts';
import { expect, test } from './support/fixture.ts';
import { albumIn } from './support/library.ts';
import { button, heading, linkFolder, smallPhoto } from './support/steps.ts';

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
