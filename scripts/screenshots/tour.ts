import { readdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import sharp from 'sharp';
import { CAMERA } from '../../tests/support/files.ts';
import { buildIncident } from '../../tests/support/incident.ts';
import type { RigPhone } from '../../tests/support/rig.ts';
import { startTestServer } from '../../tests/support/server.ts';
import { cropped, greyed, inLibrary, storeEdit } from '../../tests/window/support/library.ts';
import { apply, button, heading, waiting } from '../../tests/window/support/steps.ts';
import { settled, type Visiting, visitDialog, visitEach } from './visit.ts';

/** The window is on its first run, with the library in its default place, which is `library`. */
export interface Tour extends Visiting {
  library: string;
  /** Unplugged and empty, and called Pixel 8. */
  rig: RigPhone;
  /** Filled by `writeSampleFolder`. It is used as a second phone too. */
  samples: string;
}

/** What else to visit on the way: while the guide waits for a phone, and once every list has something in it. */
export type Detours = Partial<Record<'inGuide' | 'afterDecisions', (steps: Tour) => Promise<void>>>;

/** Goes through every screen, as a new user would. */
export async function tour(given: Tour, detours: Detours = {}): Promise<void> {
  const { page } = given.window;
  const steps: Tour = {
    ...given,
    async visit(name) {
      await settled(page, 60_000);
      await given.visit(name);
    },
  };
  const paths = readdirSync(given.samples, { recursive: true, encoding: 'utf8' });
  const files = paths.filter((path) => path.includes('.') && !path.startsWith('Pictures/Messages'));
  const photos = files.filter((path) => path.startsWith(`${CAMERA}/IMG`)).sort();
  const newest = photos.slice(-3);
  putOnPhone(
    steps,
    files.filter((path) => !newest.includes(path)),
  );

  await openGuide(steps);
  await detours.inGuide?.(steps);
  await firstRun(steps);
  await backUp(steps);
  await freeSpace(steps);
  await laterOn(steps, newest);
  await browse(steps);
  await decide(steps, photos);
  await detours.afterDecisions?.(steps);
  await mishaps(steps);
  await onServer(steps);
}

function putOnPhone({ rig, samples }: Tour, paths: string[]): void {
  for (const path of paths) {
    const file = join(samples, path);
    rig.put(path, readFileSync(file), Math.floor(statSync(file).mtimeMs / 1000));
  }
}

async function openGuide({ window: { page }, visit }: Tour): Promise<void> {
  await heading(page, 'Welcome to Albumen').waitFor();
  await visit('welcome');
  await button(page, 'Add them…').click();
  await button(page, 'Add a folder…').waitFor();
  await visit('add-archive');
  await button(page, 'Continue').click();
  await heading(page, 'No phone is connected').waitFor();
  await visit('connect');
}

async function firstRun(steps: Tour): Promise<void> {
  const { window, rig, visit } = steps;
  const { page } = window;
  await button(page, 'Skip for now').click();
  const lists = [
    'Home',
    'Photos',
    'Albums',
    'Replacements',
    'Conflicts',
    'Quarantine',
    'Trash',
    'Repair',
    'Activity',
  ];
  await visitEach(steps, lists, '-empty');
  await visitEach(steps, ['Add a phone or folder']);
  await visitDialog(steps, button(page, 'Connect over Wi-Fi…'), 'wireless');
  await button(page, 'Set up USB debugging').click();
  await visit('debugging');
  await rig.plug();
  await button(page, 'Continue').click();
  await button(page, 'Link Camera').waitFor();
  await visit('unlinked');
  await button(page, 'Link Camera').click();
  await page.getByRole('radio', { name: 'Back up and free space' }).check();
  await visit('link');
  await page.getByRole('radio', { name: 'Back up', exact: true }).check();
  await button(page, 'Link album').click();
  await button(page, /^Hiking/).click();
  await button(page, 'Link album').click();
  await button(page, /^Hiking.*to back up/).waitFor();
  await visit('phone');
  await visitDialog(steps, button(page, 'Phone options'), 'phone-options');
  await visitDialog(steps, button(page, 'Leave out…'), 'leave-out');
}

async function backUp({ window: { page }, rig, visit }: Tour): Promise<void> {
  await button(page, 'Review changes').click();
  await button(page, /^Apply/).waitFor();
  await visit('review');
  // A silent phone keeps the run from ending under the visit.
  rig.setSilent(true);
  await button(page, /^Apply/).click();
  await button(page, 'Pause').click();
  await button(page, 'Resume').waitFor();
  await visit('progress');
  await button(page, 'Resume').click();
  rig.setSilent(false);
  await heading(page, 'All done').waitFor({ timeout: 90_000 });
  await visit('summary');
}

async function freeSpace({ window: { page, goTo }, visit }: Tour): Promise<void> {
  await goTo('Camera');
  const photos = page.getByRole('option', { name: 'IMG_' });
  await photos.nth(3).click();
  await photos.nth(5).click({ modifiers: ['Shift'] });
  await visit('selection');
  await button(page, 'Free up space').click();
  await button(page, /^Apply/).waitFor();
  await visit('free-space');
  await apply(page, Number(/\d+/.exec(await button(page, /^Apply/).innerText())));
}

/** New photos on the phone, and an old memory card that is backed up and put away. */
async function laterOn(steps: Tour, newFiles: string[]): Promise<void> {
  const { window, samples, visit } = steps;
  const { page, goTo, call } = window;
  putOnPhone(steps, newFiles);
  await button(page, 'Check again').click();
  await button(page, `Review ${newFiles.length} changes`).waitFor();
  await page.getByRole('option', { name: 'Not backed up' }).first().waitFor();
  await visit('album');
  await page.getByRole('option', { name: 'Preview' }).first().dblclick();
  await button(page, /^Versions/).waitFor();
  await visit('album-viewer');
  await page.keyboard.press('Escape');

  const card = join(samples, '..', 'Memory card');
  renameSync(join(samples, 'Pictures', 'Messages'), card);
  await window.pickFolder(card);
  const phoneId = (await call('phones.addFolder')) as string;
  await call('albums.link', { phoneId, album: '.', options: { libraryAlbum: 'Messages' } });
  await goTo('Memory card');
  await button(page, 'Review changes').click();
  await apply(page, readdirSync(card).length);
  await visit('folder');
  await call('task.start', 'verify');
  await goTo('Pixel 8');
  await goTo('Home');
  await page.getByRole('region', { name: 'Memory card' }).getByText('Backed up', { exact: true }).waitFor();
  await button(page, 'Review changes').waitFor();
  await visit('home');
}

async function browse(steps: Tour): Promise<void> {
  const {
    window: { page, goTo },
    visit,
  } = steps;
  await visitEach(steps, ['Albums']);
  await button(page, /^Hiking/).click();
  await page.getByRole('option').first().click();
  await visit('library-album');
  await goTo('Photos');
  const first = page.getByRole('option', { name: 'IMG_' }).first();
  await first.waitFor();
  await visit('photos');
  await first.dblclick();
  await button(page, /^Versions/).waitFor();
  await visit('viewer');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('dialog', { includeHidden: true })).toHaveCount(0);
  await visitDialog(steps, button(page, 'Send to phone…'), 'send');
  await page.getByRole('searchbox').fill('no such photo');
  await heading(page, 'Nothing matches').waitFor();
  await visit('photos-no-match');
}

/** Two edits, a shrunken copy, a conflict and the leftovers of another program's mistake. */
async function decide(steps: Tour, photos: string[]): Promise<void> {
  const {
    window: { page, goTo, call },
    rig,
    samples,
    library,
    visit,
  } = steps;
  const [shrunken, rival, ...edited] = [...photos.slice(-6, -3), photos[0]] as [string, string, ...string[]];
  const read = (path: string): Buffer => readFileSync(join(samples, path));
  const mtime = Math.floor(Date.now() / 1000) - 3600;
  for (const path of edited) rig.put(path, await greyed(read(path)), mtime);
  rig.put(shrunken, await sharp(read(shrunken)).rotate().resize(120).toBuffer(), mtime);
  await inLibrary(library, async (opened) => {
    const photo = (await opened.changes(null)).photos.find(({ name }) => rival.endsWith(name));
    if (!photo) throw new Error(`The library lacks ${rival}`);
    const base = { photo, versionId: photo.versionId };
    await storeEdit(opened, base, await greyed(read(rival)), 'Tablet');
    await storeEdit(opened, base, await cropped(read(rival), 300, 300), 'Laptop');
    await buildIncident(opened);
  });
  await call('phones.refreshAll');
  await goTo('Pixel 8');
  await button(page, 'Review changes').click();
  await button(page, /^Apply/).waitFor();
  await visit('review-mixed');
  await button(page, /^Apply/).click();
  await button(page, 'Done').waitFor();
  await waiting(page, 'Quarantine', 1).waitFor();
  await goTo('Home');
  await button(page, /^1 file on Pixel 8 is in quarantine/).waitFor();
  await visit('home-decisions');
  await visitEach(steps, ['Conflicts', 'Quarantine', 'Replacements']);
  await page.getByRole('radio', { name: 'All at once' }).check();
  await visit('replacements-list');
  await visitEach(steps, ['Trash']);
  await visitDialog(steps, button(page, 'Empty the trash…'), 'empty-trash');
  await goTo('Repair');
  await button(page, 'Check the library').click();
  await button(page, /^Repair all/).waitFor();
  await visit('repair');
  await goTo('Photos');
  await page.getByRole('searchbox').fill(rival.slice(CAMERA.length + 1));
  await expect(page.getByRole('option')).toHaveCount(1);
  await page.getByRole('option').dblclick();
  await visitDialog(steps, button(page, /^Versions/), 'versions');
  await page.keyboard.press('Escape');
  await visitEach(steps, ['Activity', 'Settings']);
  await visitDialog(steps, button(page, 'Connect…'), 'connect-server');
}

async function mishaps({ window: { page, goTo, call }, rig, library, visit }: Tour): Promise<void> {
  await rig.unplug();
  await goTo('Pixel 8');
  await heading(page, 'Plug in this phone').waitFor();
  await visit('unplugged');
  await goTo('Home');
  await visit('home-unplugged');
  renameSync(library, `${library} moved`);
  await call('library.reopen').catch(() => {});
  await heading(page, 'Your library can’t be opened').waitFor();
  await visit('library-missing');
}

/** The library that went missing turns up on a server. */
async function onServer({ window: { page, goTo, call }, library, visit }: Tour): Promise<void> {
  const server = await startTestServer({ folder: `${library} moved` });
  try {
    await call('library.change', { to: { url: server.url, token: server.token } });
    await goTo('Settings');
    await page.getByText('Server health').scrollIntoViewIfNeeded();
    await visit('settings-server');
    await goTo('Photos');
    await page.getByRole('radio', { name: 'Videos' }).check();
    await page.getByRole('option', { name: 'VID_' }).dblclick();
    await page.locator('video').evaluate((video: HTMLVideoElement) => video.play().then(() => video.pause()));
    await visit('video');
  } finally {
    await server.close();
  }
}
