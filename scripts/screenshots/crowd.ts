import { join } from 'node:path';
import { DateTime } from 'luxon';
import { writeAt } from '../../tests/support/files.ts';
import { button, heading } from '../../tests/window/support/steps.ts';
import { drawScene } from '../samples/photo.ts';
import { seededRandom } from '../samples/random.ts';
import { type CrowdFile, disturb, visitDecisions } from './crowd-decisions.ts';
import { settled, type Visiting, visitEach } from './visit.ts';

const YEARS = 12;
const SCENES = 97;
const PHONES = ['Pixel 8', 'Galaxy S21'];
const FOLDERS = ['DCIM/Camera', 'DCIM/Camera', 'DCIM/Camera', 'Pictures/Messages', 'Pictures/Family'];
const PATIENCE = 30 * 60_000;

/** Two folders that pass for phones, with `count` tiny photos between them, no two with the same bytes. */
async function writeCrowd(dir: string, count: number): Promise<CrowdFile[]> {
  const scenes = await Promise.all(
    Array.from({ length: SCENES }, (_, seed) => drawScene(seed, 256, 192).jpeg({ quality: 60 }).toBuffer()),
  );
  const random = seededRandom('crowd');
  return Array.from({ length: count }, (_, n) => {
    const time = DateTime.now().minus({ days: 1 + random.between(0, YEARS * 365) });
    const name = `IMG_${time.toFormat('yyyyMMdd_HHmmss')}_${n}.jpg`;
    const folder = join(dir, PHONES[n % PHONES.length], FOLDERS[n % FOLDERS.length]);
    const scene = scenes[n % SCENES];
    writeAt(folder, name, Buffer.concat([scene, Buffer.from(name)]), time.toSeconds());
    return { folder, name, scene };
  });
}

/** Backs up `count` photos from two phones, and goes through the screens that grow with them. */
export async function crowdTour(given: Visiting, library: string, dir: string, count: number): Promise<void> {
  const { window } = given;
  const { page, call, goTo } = window;
  async function visit(name: string): Promise<void> {
    await settled(page, PATIENCE);
    await given.visit(`crowd-${name}`);
  }
  page.setDefaultTimeout(PATIENCE);
  const files = await writeCrowd(dir, count);
  await call('app.save', { guideSeen: true });
  for (const phone of PHONES) {
    await window.pickFolder(join(dir, phone));
    const phoneId = (await call('phones.addFolder')) as string;
    for (const album of new Set(FOLDERS)) await call('albums.link', { phoneId, album, options: {} });
    await goTo('Home');
    await button(page, 'Review changes').waitFor();
    await visit('home-before');
    await goTo(phone);
    await visit('phone');
    await button(page, 'Review changes').click();
    await visit('review');
    await button(page, /^Apply/).click();
    await heading(page, /^(Syncing|All done)$/).waitFor();
    await visit('progress');
    await heading(page, 'All done').waitFor();
    await visit('summary');
  }
  await visitEach({ window, visit }, ['Home', 'Albums', 'Activity', 'Settings', 'Photos', 'Camera']);
  await button(page, 'Free up space').click();
  await visit('free-space');

  await goTo('Activity');
  const muchEdited = await disturb(library, files);
  await call('phones.refreshAll');
  for (const phone of PHONES) {
    await goTo(phone);
    await button(page, 'Review changes').click();
    await visit('review-mixed');
    await button(page, /^Apply/).click();
    await button(page, 'Done').click();
  }
  await visitDecisions({ window, visit }, muchEdited);
}
