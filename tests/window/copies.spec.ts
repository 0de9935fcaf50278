import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator } from '@playwright/test';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { originalsOf, writeInPlace } from '../library/disk.ts';
import { CAMERA, hashesIn, sha256 } from '../support/files.ts';
import { hasOtherDisk, otherDisk } from '../support/other-disk.ts';
import { canMount } from '../support/sample-archive.ts';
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

test('a full second copy holds up freeing space, and the timed copy and check go on unasked', async ({
  place,
  launch,
}) => {
  test.skip(!canMount, 'Mounting a disk needs root on Linux');
  const disk = join(place.dir, 'disk');
  mkdirSync(disk);
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=16m', 'tmpfs', disk]);
  try {
    // Larger than the room that a copy keeps in reserve.
    place.put(`${CAMERA}/1.jpg`, Buffer.concat([await samplePhoto({ seed: 1 })], 3e6));
    const originals = hashesIn(join(place.folder, CAMERA));
    const window = await launch({ clock: true });
    const { page, goTo, call, electron, letDaysPass } = window;
    const seen = await electron.evaluateHandle(({ Notification }) => {
      const titles = [];
      Notification.prototype.show = function () {
        titles.push(this.title);
      };
      return titles;
    });
    const notices = () => seen.jsonValue();
    async function afterDays(days: number, outcome: Locator) {
      await letDaysPass(days);
      // The timer passes over what is due while other work is still under way.
      await expect.poll(() => letDaysPass(0).then(() => outcome.isVisible())).toBe(true);
    }
    const [copy, filler] = [join(disk, 'copy'), join(disk, 'filler')];
    const row = page.getByRole('region', { name: copy, exact: true });
    await call('app.save', { previewEdge: 640, keepDays: 0 });
    await goTo('Settings');
    await window.pickFolder(copy);
    await button(page, 'Choose a folder…').click();
    await expect(row).toContainText('Complete');

    await test.step('a full disk is named, and no original leaves the phone', async () => {
      expect(() => writeFileSync(filler, Buffer.alloc(17e6))).toThrow('ENOSPC');
      await linkFolder(window, place.folder);
      await reviewAndApply(page, 1);
      await goTo('Settings');
      await expect(row).toContainText(/Incomplete.*is full/);
      await expect(page.getByRole('main')).not.toContainText('ENOSPC');
      await goTo('Camera');
      await button(page, 'Free up space').click();
      await button(page, 'Apply 1 change').click();
      await expect(page.getByText(/is full/).first()).toBeVisible();
      expect(hashesIn(join(place.folder, CAMERA))).toEqual(originals);
      await button(page, 'Done').click();
    });

    await test.step('once there is room, the next day’s copy completes it', async () => {
      await goTo('Settings');
      await expect(row).toContainText(/Incomplete.*Update now/);
      rmSync(filler);
      await afterDays(1, row.getByText(/Holds 1 file/));
      await expect(row).not.toContainText('is full');
      expect(originalsOf(copy).map((file) => sha256(readFileSync(file)))).toEqual([originals['1.jpg']]);
    });

    await test.step('a month on, the check finds damage that no size shows', async () => {
      const [stored] = originalsOf(place.library);
      writeInPlace(stored, readFileSync(stored).reverse());
      await expect(page.getByText(/Last checked/)).toBeHidden();
      await afterDays(30, page.getByText(/1 file is damaged/));
      await expect.poll(notices).toContain('Your library has damaged files');
    });
  } finally {
    spawnSync('umount', ['--lazy', disk]);
  }
});
