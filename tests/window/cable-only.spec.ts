import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CAMERA, hashesIn, LONG_AGO } from '../support/files.ts';
import { createStandInBus } from '../support/mtp/stand-in.ts';
import { expect, test } from './support/fixture.ts';
import { apply, button, heading, smallPhoto } from './support/steps.ts';

test('the guide leads to a first backup with the cable alone, and on to what needs more', async ({
  launch,
  place,
}) => {
  const usb = createStandInBus();
  const phone = usb.add({ serial: 'A1B2', model: 'Pixel 8' });
  phone.unplug();
  for (const seed of [1, 2]) phone.put(`${CAMERA}/${seed}.jpg`, await smallPhoto(seed), LONG_AGO);
  const bin = join(place.dir, 'programs');
  mkdirSync(bin);
  const noPrograms = { PATH: bin, HOME: place.dir, ANDROID_HOME: undefined, ANDROID_SDK_ROOT: undefined };
  const { page, goTo, electron } = await launch({ env: { ...usb.env, ...noPrograms }, guide: true });
  async function installAndCheck(name) {
    writeFileSync(join(bin, name), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
    // A refresh that was under way may find the program first, and take the button away.
    await page
      .getByRole('group', { name: `Install ${name}` })
      .getByRole('button', { name: 'Check again' })
      .evaluateAll(([check]) => check?.click());
  }

  await test.step('each obstacle has advice of its own', async () => {
    await button(page, 'Continue').click();
    await expect(heading(page, 'No phone is connected')).toBeVisible();
    await expect(page.getByText(/debugging|adb/)).toHaveCount(0);
    for (const [state, title, step] of [
      [{ chargingOnly: true }, 'The phone is only charging', /choose “File transfer”/],
      [{ noPermissions: true }, /does not let you use/, /libmtp-runtime/],
      [{ heldBy: 'gvfsd-mtp' }, 'Another program, gvfsd-mtp, is using the phone', /eject the phone/],
      [{ locked: true }, 'The phone is locked', /tap Allow/],
    ] as const) {
      phone.plug(state);
      await expect(heading(page, title)).toBeVisible();
      await expect(page.getByText(step)).toBeVisible();
    }
    phone.update({ locked: false });
    await expect(heading(page, 'Pixel 8 is connected')).toBeVisible();
  });

  await test.step('the backup is reviewed and exact, and Home says how far it is checked', async () => {
    await button(page, 'Back up everything').click();
    await expect(page.getByText('1.jpg', { exact: true })).toBeVisible();
    await apply(page, 2);
    expect(hashesIn(join(place.library, 'Albums', CAMERA))).toEqual(hashesIn(join(phone.dir, CAMERA)));
    await goTo('Home');
    await expect(heading(page, 'Yes, as far as file transfer shows')).toBeVisible();
    await goTo('Camera');
    await expect(page.getByRole('option', { name: 'Backed up' })).toHaveCount(2);
    const thumbnail = page.getByRole('option').locator('img').first();
    await expect.poll(() => thumbnail.evaluate((image) => image.naturalWidth)).toBeGreaterThan(0);
  });

  await test.step('freeing space leads to USB debugging, and to the command that installs adb', async () => {
    await goTo('Pixel 8');
    await button(page, 'Whole phone…').click();
    await page.getByRole('radio', { name: 'Back up and free space' }).check();
    await expect(page.getByText('Freeing space needs USB debugging.')).toBeVisible();
    await button(page, 'Save').click();
    await expect(page.getByText('This waits for USB debugging: freeing space in all folders.')).toBeVisible();
    await button(page, 'Free up space').click();
    await expect(heading(page, 'This needs USB debugging')).toBeVisible();
    await button(page, 'Set up USB debugging').click();
    await expect(page.getByText(/Build number/)).toBeVisible();
    await button(page, 'Copy command').click();
    await expect
      .poll(() => electron.evaluate(({ clipboard }) => clipboard.readText()))
      .toMatch(/install (adb|android-)/);
    await button(page, 'Check again').click();
    await expect(page.getByText('adb is still not found.')).toBeVisible();
    await installAndCheck('adb');
    await expect(heading(page, 'Install adb on this computer')).toBeHidden();
  });

  await test.step('ffmpeg is found in the same way, with no restart', async () => {
    await goTo('Settings');
    const advice = page.getByRole('group', { name: 'Install ffmpeg' });
    await expect(advice.getByText(/install ffmpeg/)).toBeVisible();
    await installAndCheck('ffmpeg');
    await expect(page.getByText('ffmpeg found')).toBeVisible();
  });
  usb.remove();
});
