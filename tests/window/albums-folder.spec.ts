import { appendFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { CAMERA } from '../support/files.ts';
import { expect, test } from './support/fixture.ts';
import { apply, button, linkFolder, reviewAndApply } from './support/steps.ts';

test('a photo is opened in an editor, and its save and a renamed folder are approved', async ({
  launch,
  place,
}) => {
  place.put(`${CAMERA}/a.jpg`, await samplePhoto({ seed: 1, width: 640, height: 480 }));
  const at = (path) => join(place.library, 'Albums', path);
  const window = await launch();
  const { page, goTo, electron } = window;
  await linkFolder(window, place.folder);
  await reviewAndApply(page, 1);
  await electron.evaluate(({ shell }) => {
    shell.openPath = async (path) => {
      Object.assign(globalThis, { opened: path });
      return '';
    };
  });
  await goTo('Photos');
  await page.getByRole('option', { name: 'a.jpg' }).dblclick();
  await button(page, 'Open in editor').click();
  await expect.poll(() => electron.evaluate(() => globalThis.opened)).toBe(at('Camera/a.jpg'));
  expect(statSync(at('Camera/a.jpg')).nlink).toBe(1);
  appendFileSync(at('Camera/a.jpg'), 'a trailer');
  await page.keyboard.press('Escape');
  await goTo('Replacements');
  await expect(page.getByText('Camera · edited on the computer')).toBeVisible();
  await button(page, 'Replace').click();
  await expect(page.getByText('No edits are waiting')).toBeVisible();

  await goTo('Photos');
  renameSync(at('Camera'), at('Trip'));
  await goTo('Replacements');
  await expect(page.getByText('The folder Camera is now Trip')).toBeVisible();
  await button(page, 'Do so in the library').click();
  await expect(page.getByText('The folder Camera is now Trip')).toBeHidden();
});

test('the review shows the room that separate copies take, and Settings can give them up', async ({
  launch,
  place,
}) => {
  place.put(`${CAMERA}/a.jpg`, await samplePhoto({ seed: 1, width: 3200, height: 2400 }));
  const links = () => statSync(join(place.library, 'Albums/Camera/a.jpg'), { throwIfNoEntry: false })?.nlink;
  const window = await launch();
  const { page, goTo } = window;
  await linkFolder(window, place.folder);
  await reviewAndApply(page, 1);
  test.skip(links() === 1, 'This disk clones files, or has no hard links');
  await goTo('Camera');
  await page.getByRole('option', { name: 'a.jpg' }).click();
  await button(page, 'Free up space').click();
  await expect(page.getByText(/This takes up to [\d.]+\s[kM]B more in your library/)).toBeVisible();
  await apply(page, 1);
  expect(links()).toBe(1);

  await goTo('Settings');
  const setting = page.getByRole('combobox', { name: 'Albums folder' });
  await setting.selectOption('Save room');
  await page.getByRole('button', { name: 'Accept the risk' }).click();
  await expect.poll(links).toBe(2);
  await setting.selectOption('Off');
  await expect(page.getByText('Photos are not shown as ordinary files')).toBeVisible();
  expect(links()).toBeUndefined();
});
