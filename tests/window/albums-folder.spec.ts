import { statSync } from 'node:fs';
import { join } from 'node:path';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { CAMERA } from '../support/files.ts';
import { expect, test } from './support/fixture.ts';
import { apply, button, linkFolder, reviewAndApply } from './support/steps.ts';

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
