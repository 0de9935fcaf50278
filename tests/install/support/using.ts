import { delimiter, dirname, join } from 'node:path';
import { chromium, expect } from '@playwright/test';
import { samplePhoto } from '../../../scripts/samples/photo.ts';
import { expectRefusal, start } from '../../support/cli.ts';
import { CAMERA, hashesIn, LONG_AGO } from '../../support/files.ts';
import { createStandInBus } from '../../support/mtp/stand-in.ts';
import { freePort } from '../../support/ports.ts';
import type { RigPhone } from '../../support/rig.ts';
import { button, linkCamera, reviewAndApply } from '../../window/support/steps.ts';
import { type Installed, output } from './installing.ts';

interface Place {
  home: string;
  library: string;
}

/** Types `albumen`, and attaches to the window that opens. */
export async function openWindow({ command, env }: Installed, args: string[] = []) {
  const port = await freePort();
  const flags = `--remote-debugging-port=${port}`;
  const { child, output, ended } = start(command, args, { ...env, ALBUMEN_WINDOW_FLAGS: flags });
  const close = () => {
    child.kill('SIGTERM');
    return ended;
  };
  try {
    const opening = () => child.exitCode === null && !child.signalCode && !output.stderr.includes('DevTools');
    await expect.poll(opening, { timeout: 120_000 }).toBe(false);
    expect(output.stderr).toContain('DevTools listening');
    const [context] = (await chromium.connectOverCDP(`http://127.0.0.1:${port}`)).contexts();
    await expect.poll(() => context.pages().length).toBe(1);
    const [page] = context.pages();
    page.setDefaultTimeout(60_000);
    return { page, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/**
 * Backs a phone up in the window, then frees its space and restores it on the command line. Between them
 * they load every entry of the build, SQLite, the migrations and the picture decoder. A backup over MTP
 * then loads the USB code.
 */
export async function expectToWork(installed: Installed, rig: RigPhone, place: Place) {
  const [adbFolder] = rig.env.PATH.split(delimiter);
  const env = {
    ...installed.env,
    ...rig.env,
    PATH: [adbFolder, dirname(installed.command), installed.env.PATH].join(delimiter),
    ALBUMEN_HOME: place.home,
    ALBUMEN_LIBRARY: place.library,
  };
  const albumen = (...args: string[]) => output('albumen', args, env);
  const onPhone = () => hashesIn(rig.hostPath(CAMERA));
  for (const seed of [1, 2]) rig.put(`${CAMERA}/IMG_${seed}.jpg`, await samplePhoto({ seed }), LONG_AGO);
  const originals = onPhone();

  const { page, close } = await openWindow({ command: 'albumen', env });
  try {
    await button(page, 'Continue').click();
    await button(page, 'Choose albums').click();
    await linkCamera(page);
    await reviewAndApply(page, 2);
    await page.getByRole('navigation').getByRole('button', { name: 'Camera' }).first().click();
    const thumbnail = page.getByRole('option').locator('img').first();
    await expect.poll(() => thumbnail.evaluate((img) => img.naturalWidth), { timeout: 60_000 }).toBeTruthy();
  } finally {
    expect.soft(await close()).toMatchObject({ code: 0 });
  }
  expect(hashesIn(join(place.library, 'Albums/Camera'))).toEqual(originals);

  await albumen('settings', 'previewEdge', '640');
  await albumen('offload', CAMERA);
  for (const [name, hash] of Object.entries(originals)) expect(onPhone()[name]).not.toBe(hash);
  await albumen('restore', CAMERA);
  expect(onPhone()).toEqual(originals);
  await expectToReadOverMtp(env, place);
}

async function expectToReadOverMtp(env: NodeJS.ProcessEnv, place: Place) {
  const usb = createStandInBus();
  const device = usb.add();
  device.put('DCIM/Cable/IMG_3.jpg', await samplePhoto({ seed: 3 }), LONG_AGO);
  const bus = new URL('usb-bus.mjs', import.meta.url);
  bus.searchParams.set('bus', usb.env.ALBUMEN_USB);
  const overMtp = { ...env, ALBUMEN_USB: bus.href, ANDROID_SERIAL: device.serial };
  try {
    await output('albumen', ['link', 'DCIM/Cable', '--as', 'Cable'], overMtp);
    await output('albumen', ['apply'], overMtp);
    expect(hashesIn(join(place.library, 'Albums/Cable'))).toEqual(hashesIn(join(device.dir, 'DCIM/Cable')));
  } finally {
    usb.remove();
  }
}

export async function expectToRefuse({ command, env }: Installed, args: string[], cause: string | RegExp) {
  expectRefusal(await start(command, args, env).ended, cause);
}
