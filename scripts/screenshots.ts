// Photographs the real window on the stand-in phone: the manual's pictures, or with a folder as its
// argument every screen, light and dark, small and large.
//
//   npm run build && node scripts/setup.mjs electron display rig -- node scripts/screenshots.ts [FOLDER]
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import sharp from 'sharp';
import { packagePath } from '../src/common/package-path.ts';
import { startRigPhone } from '../tests/support/rig.ts';
import { launchWindow } from '../tests/window/support/launch.ts';
import { apply, button, CAMERA, heading } from '../tests/window/support/steps.ts';
import { writeSampleFolder } from './samples/folder.ts';

const IN_MANUAL = ['connect', 'phone', 'review', 'album', 'free-space'];
const [everyScreenDir] = process.argv.slice(2);

const scratch = mkdtempSync(join(tmpdir(), 'albumen-screenshots-'));
const samples = join(scratch, 'samples');
const library = join(scratch, 'Albumen');
await writeSampleFolder(samples);
const rig = await startRigPhone({ props: { 'ro.product.model': 'Pixel 8' } });
await rig.unplug();
const window = await launchWindow({
  ...rig.env,
  ALBUMEN_HOME: join(scratch, 'home'),
  ALBUMEN_LIBRARY: library,
});
const { page, goTo } = window;

async function capture(file: string, theme: 'light' | 'dark', width: number, height: number): Promise<void> {
  await window.resize(width, height);
  await page.emulateMedia({ colorScheme: theme });
  await page.mouse.move(0, 0);
  await expect(page.locator('.loading, .album-cover:empty')).toHaveCount(0, { timeout: 60_000 });
  await page.waitForFunction(() => [...document.images].every((image) => image.complete));
  await sharp(await page.screenshot({ animations: 'disabled' }))
    .png({ palette: !everyScreenDir })
    .toFile(file);
}

async function shoot(name: string): Promise<void> {
  if (everyScreenDir) {
    for (const theme of ['light', 'dark'] as const) {
      await capture(join(everyScreenDir, `${name}-${theme}-large.png`), theme, 1600, 1000);
      await capture(join(everyScreenDir, `${name}-${theme}-small.png`), theme, 1024, 700);
    }
  } else if (IN_MANUAL.includes(name)) {
    await capture(packagePath('docs', 'images', `${name}.png`), 'light', 1180, 740);
  }
}

function putOnPhone(paths: string[]): void {
  for (const path of paths) {
    rig.put(
      path,
      readFileSync(join(samples, path)),
      Math.floor(statSync(join(samples, path)).mtimeMs / 1000),
    );
  }
}

async function firstRun(): Promise<void> {
  await heading(page, 'Welcome to Albumen').waitFor();
  await shoot('welcome');
  await button(page, 'Continue').click();
  await heading(page, 'No phone is connected').waitFor();
  await shoot('connect');
  await rig.plug();
  await button(page, 'Choose albums').click();
  await button(page, 'Link Camera').waitFor();
  await shoot('unlinked');
  await button(page, 'Link Camera').click();
  await page.getByRole('radio', { name: 'Back up and free space' }).check();
  await shoot('link');
  await page.getByRole('radio', { name: 'Back up', exact: true }).check();
  await button(page, 'Link album').click();
  await button(page, /^Hiking/).click();
  await button(page, 'Link album').click();
  await page.getByText('8 to back up', { exact: true }).waitFor();
  await shoot('phone');
}

async function backUp(): Promise<void> {
  await button(page, 'Review changes').click();
  await button(page, /^Apply/).waitFor();
  await shoot('review');
  rig.setSilent(true);
  await button(page, /^Apply/).click();
  await button(page, 'Pause').click();
  rig.setSilent(false);
  await page
    .getByText(/^[1-9]\d* of/)
    .first()
    .waitFor();
  await shoot('progress');
  await button(page, 'Resume').click();
  await heading(page, 'All done').waitFor();
  await shoot('summary');
}

async function freeSpace(): Promise<void> {
  await goTo('Camera');
  await page.getByRole('option').nth(6).click();
  await page
    .getByRole('option')
    .nth(9)
    .click({ modifiers: ['Shift'] });
  await shoot('selection');
  await button(page, 'Free up space').click();
  await button(page, /^Apply/).waitFor();
  await shoot('free-space');
  await apply(page, 4);
}

async function laterOn(newFiles: string[]): Promise<void> {
  putOnPhone(newFiles);
  await button(page, 'Check again').click();
  await button(page, `Review ${newFiles.length} changes`).waitFor();
  await page.getByRole('option', { name: 'Not backed up' }).first().waitFor();
  await shoot('album');
  await page.getByRole('option', { name: 'Preview' }).first().dblclick();
  await button(page, 'Versions').waitFor();
  await shoot('viewer');
  await page.keyboard.press('Escape');
  for (const screen of ['Activity', 'Settings', 'Add a phone or folder']) {
    await goTo(screen);
    await shoot(screen.toLowerCase().replaceAll(' ', '-'));
  }
  await rig.unplug();
  await goTo('Pixel 8');
  await heading(page, 'Plug in this phone').waitFor();
  await shoot('unplugged');
  renameSync(library, `${library} moved`);
  await window.call('library.reopen').catch(() => {});
  await button(page, 'Try again').waitFor();
  await shoot('library-missing');
}

try {
  mkdirSync(everyScreenDir ?? packagePath('docs', 'images'), { recursive: true });
  const paths = readdirSync(samples, { recursive: true, encoding: 'utf8' }).filter((path) =>
    path.includes('.'),
  );
  const newest = paths
    .filter((path) => path.startsWith(`${CAMERA}/IMG`))
    .sort()
    .slice(-3);
  putOnPhone(paths.filter((path) => !newest.includes(path)));
  rig.put(`${CAMERA}/.pending-1-IMG.jpg`, 'unfinished');
  await firstRun();
  await backUp();
  await freeSpace();
  await laterOn(newest);
} finally {
  await window.close();
  await rig.stop();
  rmSync(scratch, { recursive: true });
}
