import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { CAMERA, hashesIn, LONG_AGO, sha256 } from '../support/files.ts';
import { freePort } from '../support/ports.ts';
import { expect, test } from './support/fixture.ts';
import type { Window } from './support/launch.ts';
import { albumIn, cropped } from './support/library.ts';
import { button, heading, smallPhoto } from './support/steps.ts';

/** Records what is asked of the desktop, which a virtual display does not show. */
function watchDesktop({ electron }: Window) {
  return electron.evaluateHandle(({ BrowserWindow, Notification, powerSaveBlocker }) => {
    const [window] = BrowserWindow.getAllWindows();
    const seen = { window, notices: [], progress: [], blockers: [], powerSaveBlocker };
    Notification.prototype.show = function () {
      seen.notices.push(this);
    };
    window.setProgressBar = (done) => seen.progress.push(done);
    const { start } = powerSaveBlocker;
    powerSaveBlocker.start = (type) => {
      seen.blockers.push(start.call(powerSaveBlocker, type));
      return seen.blockers.at(-1);
    };
    return seen;
  });
}

test('a phone plugged in while Albumen is in the tray gets only what adds, and the rest waits', async ({
  rig,
  launch,
  place,
}) => {
  const [edited, deleted, kept, fresh] = await Promise.all(
    [1, 2, 3, 4].map((seed) => samplePhoto({ seed, width: 640, height: 480 })),
  );
  for (const [name, bytes] of Object.entries({ edited, deleted, kept }))
    rig.put(`${CAMERA}/${name}.jpg`, bytes, LONG_AGO);
  const window = await launch({ env: rig.env });
  const { page, call, goTo } = window;
  const phoneId = rig.serial;
  const desktop = await watchDesktop(window);
  const notices = () =>
    desktop.evaluate(({ notices }) => notices.map(({ title, body }) => `${title}. ${body}`));
  const runs = async () => (await call('runs.list', { offset: 0, limit: 9 })).items;
  const replug = async (meanwhile = () => {}) => {
    await rig.unplug();
    await expect.poll(async () => (await call('phones.list')).phones[0].state).toBe('unplugged');
    meanwhile();
    await rig.plug();
  };
  await expect(button(page, 'Link Camera')).toBeVisible();
  await call('albums.link', { phoneId, album: CAMERA, options: { mode: 'backup' } });
  await goTo('Settings');
  await page.getByRole('checkbox', { name: 'Keep running when the window is closed' }).check();
  await expect.poll(() => desktop.evaluate(({ progress }) => progress)).toContain(-1);
  await desktop.evaluate(({ window }) => window.close());
  await expect.poll(() => desktop.evaluate(({ window }) => window.isVisible())).toBe(false);

  await test.step('until it is turned on, nothing is copied', async () => {
    await replug();
    await expect.poll(notices).toEqual(['Rig Phone needs your review. Changes waiting: 3.']);
    expect(await runs()).toEqual([]);
  });

  await test.step('then new files are, with the computer kept awake meanwhile', async () => {
    await call('app.save', { backUpOnConnect: true });
    await replug();
    await expect.poll(notices).toContain('Rig Phone: All done. Copied: 3.');
    const awake = () =>
      desktop.evaluate(({ blockers, powerSaveBlocker }) =>
        blockers.map((id) => powerSaveBlocker.isStarted(id)),
      );
    await expect.poll(awake).toEqual([false]);
    const progress = await desktop.evaluate(({ progress }) => progress);
    expect(progress.some((done) => done >= 0)).toBe(true);
    expect(progress.at(-1)).toBe(-1);
    // The look that follows the backup must be over before the album's mode changes under it.
    expect(await call('plans.overview', { phoneId })).toMatchObject({ actions: 0 });
  });

  await test.step('an edit, a deletion and freeing space are left for review', async () => {
    const edit = await cropped(edited, 520, 400);
    await call('albums.link', { phoneId, album: CAMERA, options: { mode: 'move', keepDays: 0 } });
    await replug(() => {
      rig.put(`${CAMERA}/edited.jpg`, edit, LONG_AGO + 60);
      rig.put(`${CAMERA}/fresh.jpg`, fresh, LONG_AGO);
      rmSync(rig.hostPath(`${CAMERA}/deleted.jpg`));
    });
    // The new photo, and the edit, which is stored as a waiting version.
    await expect
      .poll(async () => (await notices()).slice(2))
      .toEqual(['Rig Phone: All done. Copied: 2.', expect.stringContaining('Rig Phone needs your review.')]);
    const hashes = (files) =>
      Object.fromEntries(Object.entries(files).map(([name, bytes]) => [`${name}.jpg`, sha256(bytes)]));
    expect(albumIn(place.library, 'Camera')).toEqual(hashes({ edited, deleted, kept, fresh }));
    expect(hashesIn(rig.hostPath(CAMERA))).toEqual(hashes({ edited: edit, kept, fresh }));
  });

  await desktop.evaluate(({ notices }) => notices.at(-1).emit('click'));
  await button(page, 'Review changes').click();
  await expect(page.getByRole('checkbox', { name: 'Move to the trash: all' })).not.toBeChecked();
  expect(await desktop.evaluate(({ window }) => window.isVisible())).toBe(true);
});

test('a phone connected by its address is the phone it was, and can be removed once it is gone', async ({
  rig,
  launch,
}) => {
  rig.put(`${CAMERA}/1.jpg`, await smallPhoto(1), LONG_AGO);
  const { page, call, goTo } = await launch({ env: rig.env });
  await expect(button(page, 'Link Camera')).toBeVisible();
  await call('albums.link', { phoneId: rig.serial, album: CAMERA, options: {} });
  await rig.adb('disconnect', rig.address);
  await expect(heading(page, 'Plug in this phone')).toBeVisible();

  await goTo('Add a phone or folder');
  await button(page, 'Connect over Wi-Fi…').click();
  const address = page.getByLabel('IP address and port');
  await address.fill(rig.address);
  await page.getByLabel('Pairing code').fill('123');
  await button(page, 'Pair').click();
  await expect(page.getByRole('alert')).toContainText('A pairing code has six digits.');
  await page.getByRole('radio', { name: 'Connect' }).check();
  await address.fill(`127.0.0.1:${await freePort()}`);
  await button(page, 'Connect').click();
  await expect(page.getByRole('alert')).toContainText('No phone could be reached');
  await address.fill(rig.address.replace('127.0.0.1', 'localhost'));
  await address.press('Enter');

  await expect(heading(page, '1 item is not backed up yet')).toBeVisible();
  expect((await call('phones.list')).phones).toMatchObject([{ id: rig.serial, state: 'ready' }]);

  await rig.unplug();
  await button(page, 'Remove from list').click();
  await button(page, 'Remove').click();
  await expect(page.getByRole('navigation').getByText('Rig Phone')).toBeHidden();
});

test('the menus work, and the window opens where it was, if that is on a display', async ({
  launch,
  place,
}) => {
  const first = await launch();
  const press = (label: string) =>
    first.electron.evaluate(({ Menu }, label) => {
      const items = Menu.getApplicationMenu().items.flatMap((menu) => menu.submenu.items);
      const item = items.find((item) => item.label === label);
      item.click();
      return item.accelerator;
    }, label);
  await first.page.getByRole('navigation').waitFor();
  expect(await press('Settings')).toBe('CmdOrCtrl+,');
  await expect(heading(first.page, 'Settings')).toBeVisible();
  await press('Trash');
  await expect(heading(first.page, 'The trash is empty')).toBeVisible();
  await press('Copy Diagnostics');
  await expect
    .poll(() => first.electron.evaluate(({ clipboard }) => clipboard.readText()))
    .toMatch(/^Albumen \d.*Electron \d.*Log:.*Started\./s);
  expect(readFileSync(join(place.home, 'logs/albumen.log'), 'utf8')).toContain('Started.');

  const boundsOf = ({ electron }: Window) =>
    electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getBounds());
  const bounds = { x: -5000, y: 40, width: 950, height: 640 };
  await first.electron.evaluate(
    ({ BrowserWindow }, bounds) => BrowserWindow.getAllWindows()[0].setBounds(bounds),
    bounds,
  );
  await expect.poll(() => boundsOf(first)).toEqual(bounds);
  await first.close();
  expect(await boundsOf(await launch())).toEqual({ ...bounds, x: 0 });
});

test('a page that crashes is shown again', async ({ launch }) => {
  const { electron } = await launch();
  const reply = await electron.evaluate(async ({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    process.kill(webContents.getOSProcessId(), 'SIGABRT');
    await new Promise((resolve) => webContents.once('render-process-gone', resolve));
    await new Promise((resolve) => webContents.once('did-finish-load', resolve));
    return webContents.executeJavaScript('albumen.call("app.status")');
  });
  expect(reply).toMatchObject({ ok: true });
});
