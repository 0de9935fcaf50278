// Photographs the real window on the stand-in phone. With no argument it writes the manual's pictures.
// Given a folder, it writes every screen there, light and dark, small and large; given a number too, the
// screens that grow with the library, after backing up that many photos and disturbing some of them.
//
//   npm run screenshots -- [FOLDER [COUNT]]
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';
import { packagePath } from '../src/common/package-path.ts';
import { startRigPhone } from '../tests/support/rig.ts';
import { launchWindow } from '../tests/window/support/launch.ts';
import { writeSampleFolder } from './samples/folder.ts';
import { crowdTour } from './screenshots/crowd.ts';
import { tour } from './screenshots/tour.ts';

const IN_MANUAL = ['connect', 'phone', 'review', 'album', 'free-space', 'home', 'photos', 'viewer'];
const [everyScreenDir, crowd] = process.argv.slice(2);

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'albumen-')));
const library = join(scratch, 'Pictures', 'Albumen');
const rig = await startRigPhone({ plain: true, props: { 'ro.product.model': 'Pixel 8' } });
await rig.unplug();
const window = await launchWindow({
  ...rig.env,
  ALBUMEN_HOME: join(scratch, 'home'),
  ALBUMEN_LIBRARY: undefined,
  HOME: scratch,
});
const { page } = window;

async function capture(file: string, theme: 'light' | 'dark', width: number, height: number): Promise<void> {
  await window.resize(width, height);
  await page.emulateMedia({ colorScheme: theme });
  await page.mouse.move(0, 0);
  // A second pass sees the rows that the new size brought into view.
  for (let pass = 0; pass < 2; pass++) {
    await page.waitForTimeout(150);
    await page.waitForFunction(() => [...document.images].every((image) => image.complete));
  }
  await sharp(await page.screenshot({ animations: 'disabled' }))
    .png({ palette: !everyScreenDir })
    .toFile(file);
}

async function visit(name: string): Promise<void> {
  if (everyScreenDir) {
    for (const [size, width, height] of [
      ['large', 1600, 1000],
      ['small', 1024, 700],
    ] as const) {
      for (const theme of ['light', 'dark'] as const) {
        await capture(join(everyScreenDir, `${name}-${theme}-${size}.png`), theme, width, height);
      }
    }
  } else if (IN_MANUAL.includes(name)) {
    await capture(packagePath('docs', 'images', `${name}.png`), 'light', 1240, 810);
  }
}

try {
  mkdirSync(everyScreenDir ?? packagePath('docs', 'images'), { recursive: true });
  const samples = join(scratch, 'samples');
  if (crowd) await crowdTour({ window, visit }, library, samples, Number(crowd));
  else {
    await writeSampleFolder(samples);
    await tour({ window, library, rig, samples, visit });
  }
} finally {
  await window.close();
  await rig.stop();
  rmSync(scratch, { recursive: true });
}
