import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from '@playwright/test';
import { DateTime } from 'luxon';
import type { Window } from '../../tests/window/support/launch.ts';
import { button, heading } from '../../tests/window/support/steps.ts';
import { drawScene } from '../samples/photo.ts';
import { seededRandom } from '../samples/random.ts';

const YEARS = 12;
const SCENES = 97;
const PHONES = ['Pixel 8', 'Galaxy S21'];
const FOLDERS = ['DCIM/Camera', 'DCIM/Camera', 'DCIM/Camera', 'Pictures/Messages', 'Pictures/Family'];
const PATIENCE = { timeout: 30 * 60_000 };

/** Two folders that pass for phones, with `count` tiny photos between them, no two with the same bytes. */
async function writeCrowd(dir: string, count: number): Promise<void> {
  const scenes = await Promise.all(
    Array.from({ length: SCENES }, (_, seed) => drawScene(seed, 256, 192).jpeg({ quality: 60 }).toBuffer()),
  );
  const random = seededRandom('crowd');
  for (let n = 0; n < count; n++) {
    const time = DateTime.now().minus({ days: 1 + random.between(0, YEARS * 365) });
    const name = `IMG_${time.toFormat('yyyyMMdd_HHmmss')}_${n}.jpg`;
    const file = join(dir, PHONES[n % PHONES.length], FOLDERS[n % FOLDERS.length], name);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, Buffer.concat([scenes[n % SCENES], Buffer.from(name)]));
    utimesSync(file, time.toJSDate(), time.toJSDate());
  }
}

/** Backs up `count` photos from two phones, and goes through the screens that grow with them. */
export async function crowdTour(
  window: Window,
  dir: string,
  count: number,
  visit: (name: string) => Promise<void>,
): Promise<void> {
  const { page, call, goTo } = window;
  async function see(name: string): Promise<void> {
    await expect(page.locator('.loading, .album-cover:empty')).toHaveCount(0, PATIENCE);
    await expect(page.getByText('Checking')).toHaveCount(0, PATIENCE);
    await visit(`crowd-${name}`);
  }
  page.setDefaultTimeout(PATIENCE.timeout);
  await writeCrowd(dir, count);
  await call('app.save', { guideSeen: true });
  for (const phone of PHONES) {
    await window.pickFolder(join(dir, phone));
    const phoneId = (await call('phones.addFolder')) as string;
    for (const album of new Set(FOLDERS)) await call('albums.link', { phoneId, album, options: {} });
    await goTo('Home');
    await button(page, 'Review changes').waitFor();
    await see('home-before');
    await goTo(phone);
    await see('phone');
    await button(page, 'Review changes').click();
    await see('review');
    await button(page, /^Apply/).click();
    await see('progress');
    await heading(page, 'All done').waitFor();
    await see('summary');
  }
  for (const screen of ['Home', 'Albums', 'Activity', 'Settings', 'Photos', 'Camera']) {
    await goTo(screen);
    await see(screen.toLowerCase());
  }
  await button(page, 'Free up space').click();
  await see('free-space');
}
