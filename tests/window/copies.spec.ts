import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { originalsOf } from '../library/disk.ts';
import { CAMERA } from '../support/files.ts';
import { hasOtherDisk, otherDisk } from '../support/other-disk.ts';
import { expect, test } from './support/fixture.ts';
import { apply, button, linkFolder, reviewAndApply } from './support/steps.ts';

test('Settings says how each second copy stands, and freeing space waits for one', async ({
  place,
  launch,
}) => {
  test.skip(!hasOtherDisk, 'Needs a second device');
  const disk = otherDisk();
  try {
    for (const seed of [1, 2])
      place.put(`${CAMERA}/${seed}.jpg`, await samplePhoto({ seed, width: 1600, height: 1200 }));
    const window = await launch({ env: place.defaultLibrary });
    const { page, goTo, pickFolder, call } = window;
    await call('app.save', { previewEdge: 640, keepDays: 0 });
    await linkFolder(window, place.folder);
    await reviewAndApply(page, 2);
    const [near, far] = [join(place.dir, 'copy'), join(disk.path, 'copy')];
    const row = (name: string) => page.getByRole('region', { name, exact: true });
    const asked = async () => (await call('app.status')).settings.copiesBeforeFreeing;
    async function addCopy(folder: string) {
      await pickFolder(folder);
      await button(page, 'Choose a folder…').click();
      await expect(row(folder)).toContainText(/Complete.*Holds 2 files/);
    }
    async function freeUp() {
      await goTo('Camera');
      await button(page, 'Free up space').click();
    }

    await goTo('Settings');
    await addCopy(near);
    await expect(row(near)).toContainText('On the same disk as the library: does not count.');
    expect(await asked()).toBe(1);
    await addCopy(far);
    await expect(page.getByText(/only once a second copy has it too/)).toBeVisible();
    expect(await asked()).toBe(2);

    rmSync(originalsOf(near)[0]);
    renameSync(far, `${far}-away`);
    await freeUp();
    await expect(page.getByText(`the second copy at ${far} is away. Plug in its disk`)).toBeVisible();
    await expect(button(page, /^Apply/)).toBeHidden();
    await button(page, 'Second copies').click();
    await expect(row(far)).toContainText('Away');
    await expect(row(near)).toContainText(/Incomplete.*Lacks 1 of 2 files/);
    await row(near).getByRole('button', { name: 'Update now' }).click();
    await expect(row(near)).toContainText('Holds 2 files');

    renameSync(`${far}-away`, far);
    await freeUp();
    await expect(page.getByText(`to your second copy at ${far}`)).toBeVisible();
    await apply(page, 2);

    await goTo('Settings');
    await row(far).getByRole('button', { name: 'Remove…' }).click();
    await button(page, 'Remove').click();
    await expect(page.getByText(/No space can be freed/)).toBeVisible();
    await button(page, 'Ask for 1 place').click();
    await expect.poll(asked).toBe(1);
    expect(originalsOf(far)).toHaveLength(2);

    await pickFolder(join(place.dir, 'another'));
    await button(page, 'Change…').click();
    await page.getByRole('dialog').getByRole('button').last().click();
    await expect(page.getByText(`The second copy at ${near} is off.`)).toBeVisible();
    await expect(row(near)).toContainText('It is a copy of another library.');
  } finally {
    disk[Symbol.dispose]();
  }
});
