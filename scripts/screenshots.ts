// Photographs the real window on the stand-in phone. With no argument it writes the manual's pictures.
// Given a folder, it writes every screen there, light and dark, at the window's smallest size; given a number
// too, the screens that grow with the library, after backing up that many photos and disturbing some of them.
//
//   npm run screenshots -- [--large] [FOLDER [COUNT]]
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import sharp from 'sharp';
import { packagePath } from '../src/common/package-path.ts';
import { createStandInBus } from '../tests/support/mtp/stand-in.ts';
import { startRigPhone } from '../tests/support/rig.ts';
import { LIGHT_FLAGS, launchWindow } from '../tests/window/support/launch.ts';
import { writeSampleFolder } from './samples/folder.ts';
import { crowdTour } from './screenshots/crowd.ts';
import { detours } from './screenshots/detours.ts';
import { tour } from './screenshots/tour.ts';

const IN_MANUAL = ['connect', 'phone', 'review', 'album', 'free-space', 'home', 'photos', 'viewer'];
const { values, positionals } = parseArgs({
  options: { large: { type: 'boolean' } },
  allowPositionals: true,
});
const [everyScreenDir, crowd] = positionals;

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'albumen-')));
const library = join(scratch, 'Pictures', 'Albumen');
const rig = await startRigPhone({ plain: true, props: { 'ro.product.model': 'Pixel 8' } });
await rig.unplug();
const usb = createStandInBus();
const window = await launchWindow(
  {
    ...rig.env,
    ...usb.env,
    ALBUMEN_HOME: join(scratch, 'home'),
    ALBUMEN_LIBRARY: undefined,
    HOME: scratch,
  },
  LIGHT_FLAGS,
);
const { page } = window;
const smallest = await (await window.electron.browserWindow(page)).evaluate((own) => own.getMinimumSize());
const [width, height] = everyScreenDir ? (values.large ? [1600, 1000] : smallest) : [1240, 810];
await window.resize(width, height);

async function capture(file: string, theme: 'light' | 'dark'): Promise<void> {
  await page.emulateMedia({ colorScheme: theme });
  await page.mouse.move(0, 0);
  await page.waitForTimeout(150);
  await page.waitForFunction(() => [...document.images].every((image) => image.complete));
  await sharp(await page.screenshot({ animations: 'disabled' }))
    .png({ palette: !everyScreenDir })
    .toFile(file);
}

/** Scrolls the foremost dialog or page to that screenful, counted from 1. Says whether more lies below. */
function scrollTo(part: number): Promise<boolean> {
  return page.evaluate((part) => {
    const body = [...document.querySelectorAll('.alone, .page-body, .dialog-body')].at(-1);
    if (!body) return false;
    body.scrollTop = (part - 1) * body.clientHeight * 0.9;
    return body.scrollTop + body.clientHeight < body.scrollHeight - 30;
  }, part);
}

async function visit(name: string): Promise<void> {
  if (everyScreenDir) {
    for (let part = 1, hasMore = true; hasMore; part++) {
      hasMore = await scrollTo(part);
      for (const theme of ['light', 'dark'] as const) {
        await capture(join(everyScreenDir, `${name}-${part}-${theme}.png`), theme);
      }
    }
  } else if (IN_MANUAL.includes(name)) {
    await capture(packagePath('docs', 'images', `${name}.png`), 'light');
  }
}

try {
  mkdirSync(everyScreenDir ?? packagePath('docs', 'images'), { recursive: true });
  const samples = join(scratch, 'samples');
  if (crowd) await crowdTour({ window, visit }, library, samples, Number(crowd));
  else {
    await writeSampleFolder(samples);
    await tour({ window, library, rig, samples, visit }, everyScreenDir ? detours(usb) : {});
  }
} finally {
  await window.close();
  await rig.stop();
  usb.remove();
  rmSync(scratch, { recursive: true });
}
