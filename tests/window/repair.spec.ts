import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { originalsOf, writeInPlace } from '../library/disk.ts';
import { CAMERA, sha256 } from '../support/files.ts';
import { expect, test } from './support/fixture.ts';
import { storedIn } from './support/library.ts';
import { button, heading, linkFolder, reviewAndApply, smallPhoto } from './support/steps.ts';

test('Repair finds four damaged originals, mends those it can, and says which it cannot', async ({
  launch,
  place,
}) => {
  const names = ['albums.jpg', 'phone.jpg', 'also phone.jpg', 'lost.jpg'];
  const photos = await Promise.all(names.map((_, seed) => smallPhoto(seed)));
  for (const [n, name] of names.entries()) place.put(`${CAMERA}/${name}`, photos[n]);
  const window = await launch();
  const { page, goTo } = window;
  await linkFolder(window, place.folder);
  await reviewAndApply(page, 4);
  await expect(heading(page, 'Linked albums are backed up')).toBeVisible();
  for (const file of originalsOf(place.library)) {
    if (readFileSync(file).equals(photos[0])) rmSync(file);
    else writeInPlace(file, 'spoilt');
  }
  for (const name of names.slice(1)) rmSync(join(place.library, 'Albums/Camera', name));
  await button(page, 'Check again').click();
  await expect(heading(page, /^4 (items|changes)/)).toBeVisible();
  await expect(page.getByText('Backed up', { exact: true })).toBeHidden();
  rmSync(join(place.folder, CAMERA, 'lost.jpg'));
  const row = (name: string) => page.locator('.list-row').filter({ hasText: `Camera/${name}` });

  await goTo('Photos');
  await page.getByRole('option').first().dblclick();
  await button(page, 'Open Repair').click();
  await button(page, 'Check the library').click();
  await expect(page.getByText('4 files are damaged or missing.')).toBeVisible();
  await expect(heading(page, 'Nothing needs repair')).toBeHidden();
  await button(page, 'Mend 4 files').click();
  await expect(page.getByText('Mended 3 files.')).toBeVisible();
  await expect(page.getByText('1 file could not be mended.')).toBeVisible();
  await expect(row('albums.jpg')).toContainText(/Mended from Albums.Camera.albums\.jpg/);
  await expect(row('phone.jpg')).toContainText(`Mended from ${CAMERA}/phone.jpg on Old phone`);
  await expect(row('lost.jpg')).toContainText('no whole copy was found');

  place.put('Found/again.jpg', photos[3]);
  await button(page, 'Try again').click();
  await expect(page.getByText('Mended 4 files.')).toBeVisible();
  expect(Object.keys(await storedIn(place.library)).sort()).toEqual(photos.map(sha256).sort());
  await button(page, 'Check again').click();
  await expect(heading(page, 'Nothing needs repair')).toBeVisible();
  await expect(page.getByText(/4 files .* reread just now/)).toBeVisible();
});
