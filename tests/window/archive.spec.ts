import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { CAMERA, hashesIn } from '../support/files.ts';
import { canMount, datedPhoto, mountReadOnly, writeSampleArchive, YEARS } from '../support/sample-archive.ts';
import { expect, test } from './support/fixture.ts';
import { button, heading, reviewAndApply } from './support/steps.ts';

test('twelve years are adopted in the guide, from a read-only mount, and a phone sends only what they lack', async ({
  place,
  launch,
}) => {
  test.skip(!canMount && !process.env.CI, 'Mounting a disk needs root on Linux');
  const [nas, dir] = [join(place.dir, 'nas'), join(place.dir, 'photo')];
  const { byYear, photos } = await writeSampleArchive(nas);
  for (const year of YEARS.slice(-2)) {
    place.put(`${CAMERA}/old-${year}.jpg`, byYear.get(year));
    place.put(`${CAMERA}/new-${year}.jpg`, await datedPhoto(year + 200, year));
  }
  const unmount = mountReadOnly(nas, dir);
  try {
    const { page, goTo, pickFolder, call } = await launch({ guide: true });
    const row = page.getByRole('region', { name: dir, exact: true });
    await button(page, 'Add them…').click();
    await pickFolder(dir);
    await button(page, 'Add a folder…').click();
    // The window runs as root, which can read the closed folder too.
    await expect(row).toContainText(`Found ${photos + 1} new photos, 4 more files of known photos.`, {
      timeout: 60_000,
    });
    await row.getByText('Not covered: 2 files.').click();
    await expect(row).toContainText('2016/Tickets.pdf It is not a photo or a video.');

    await button(page, 'Continue').click();
    await pickFolder(place.folder);
    await button(page, 'Use a folder instead…').click();
    await button(page, 'Link Camera').click();
    await page.getByLabel(/album in the library/i).fill('{year}/{year}-{month}');
    await button(page, 'Link album').click();
    await expect(page.getByRole('main')).toContainText('only in the folder');
    await reviewAndApply(page, 4);
    const stored = Object.keys(hashesIn(join(place.library, 'Albums')));
    expect(stored.filter((path) => !path.startsWith('.sidecars/')).sort()).toEqual([
      '2023/2023-07/new-2023.jpg',
      '2024/2024-07/new-2024.jpg',
    ]);
    await goTo('Photos');
    await expect(page.getByRole('main')).toContainText(`${photos + 3} `);

    rmSync(join(nas, '2023/2023-07/IMG_2023.JPG'));
    await goTo('Settings');
    await row.getByRole('button', { name: 'Scan now' }).click();
    await expect(row).toContainText(/1 file has vanished.*The original is on Old phone/);
    await row.getByRole('button', { name: 'Get them back' }).click();
    await expect(row).toContainText('1 photo is now in the library’s own folder.');

    unmount();
    await row.getByRole('button', { name: 'Scan now' }).click();
    await expect(row).toContainText(/Away.*nothing mounted there/);
    await goTo('Home');
    await expect(heading(page, 'Albumen can’t tell yet')).toBeVisible();
    await expect(page.getByText(`${photos} are only in archives`)).toBeVisible();
    await button(page, /is away.*See the archive/).click();
    await row.getByRole('button', { name: 'Remove…' }).click();
    await expect(heading(page, 'Stop cataloguing this archive?')).toBeVisible();
    await button(page, 'Remove').click();
    await expect(row).toBeHidden();
    expect((await call('library.facts')).count).toBe(3);
  } finally {
    unmount();
  }
});
