import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator } from '@playwright/test';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { originalsOf, writeInPlace } from '../library/disk.ts';
import { CAMERA, LONG_AGO } from '../support/files.ts';
import { expect, test } from './support/fixture.ts';
import { greyed } from './support/library.ts';
import { apply, button, heading, reviewAndApply, smallPhoto, toast } from './support/steps.ts';

/** Whether a click anywhere along its middle would reach it. */
async function isUncovered(control: Locator) {
  await control.scrollIntoViewIfNeeded();
  return control.evaluate((element) => {
    const { left, width, top, height } = element.getBoundingClientRect();
    return [0.1, 0.5, 0.9].every((part) =>
      element.contains(document.elementFromPoint(left + part * width, top + height / 2)),
    );
  });
}

test('messages are plain, current and in nobody’s way', async ({ launch, place }) => {
  const photos = [
    await samplePhoto({ seed: 1, width: 800, height: 600 }),
    await smallPhoto(2),
    await smallPhoto(3),
  ];
  for (const [n, name] of ['a', 'b', 'c'].entries()) place.put(`${CAMERA}/${name}.jpg`, photos[n]);
  place.put(`${CAMERA}/twin.jpg`, photos[0]);
  const file = join(place.dir, 'a file');
  writeFileSync(file, '');
  const { page, call, goTo, pickFolder, resize } = await launch({ guide: true, env: place.defaultLibrary });
  await resize(900, 600);
  const toasts = page.locator('.toast');
  const focused = page.locator(':focus');
  const group = (name: string) => page.getByRole('region', { name, exact: true });
  const press = async (control: Locator) => {
    await control.focus();
    await page.keyboard.press('Enter');
  };

  await test.step('a toast leaves Continue free, and goes with its step of the guide', async () => {
    await button(page, 'Add them…').click();
    await pickFolder(file);
    await button(page, 'Add a folder…').click();
    await expect(toasts).toContainText(file);
    expect(await isUncovered(button(page, 'Continue'))).toBe(true);
    await button(page, 'Continue').click();
    await expect(toasts).toHaveCount(0);
  });

  await test.step('the focus stays on the page after linking by keyboard', async () => {
    await pickFolder(place.folder);
    await button(page, 'Use a folder instead…').click();
    await press(button(page, 'Link Camera'));
    await press(button(page, 'Link album'));
    await expect(button(page, 'Review changes')).toBeVisible();
    await expect(focused).toHaveText('Old phone');
    await reviewAndApply(page, 4);
  });

  await test.step('a system error is put in words, covers no control, and goes when the command succeeds', async () => {
    await goTo('Photos');
    await page.getByRole('option').first().click();
    await pickFolder(join(file, 'out'));
    await button(page, 'Export…').click();
    await expect(toasts).toContainText('there is a file where a folder should be');
    await expect(toasts).not.toContainText(/ENOTDIR|mkdir/);
    for (const name of ['Export…', 'Send to phone…', 'Activity', 'Settings'])
      expect(await isUncovered(page.getByRole('button', { name, exact: true })), name).toBe(true);
    await pickFolder(join(place.dir, 'one'));
    await button(page, 'Export…').click();
    await expect(toasts).toHaveText([/1 original exported/]);
    await press(toasts.getByRole('button', { name: 'Dismiss' }));
    await expect(focused).toHaveText('Photos');
  });

  await test.step('a toast over the viewer can be dismissed, and goes with the viewer', async () => {
    await page.getByRole('option').first().dblclick();
    const viewer = page.getByRole('dialog');
    await pickFolder(join(file, 'out'));
    await viewer.getByRole('button', { name: 'Export…' }).click();
    await toasts.getByRole('button', { name: 'Dismiss' }).click();
    await expect(toasts).toHaveCount(0);
    await expect(viewer).toBeFocused();
    await viewer.getByRole('button', { name: 'Export…' }).click();
    await expect(toast(page, 'Cannot export')).toBeVisible();
    await page.keyboard.press('Escape');
    await expect(viewer).toBeHidden();
    await expect(toasts).toHaveCount(0);
  });

  await test.step('a refusal has a heading that says what it is, and a limit is given in words', async () => {
    await page.getByRole('option').first().click();
    await button(page, 'Send to phone…').click();
    await page.getByRole('dialog').getByRole('textbox').fill('../outside');
    await page.keyboard.press('Enter');
    await expect(heading(page, 'Something needs correcting')).toBeVisible();
    await goTo('Settings');
    await button(page, 'Connect…').click();
    await page.getByLabel('Address').fill('http://127.0.0.1');
    await page.getByLabel('Token or API key').fill('x'.repeat(1025));
    await page.keyboard.press('Enter');
    await expect(page.getByText('The token must have at most 1024 characters.')).toBeVisible();
    await button(page, 'Cancel').click();
    await goTo('Photos');
  });

  await test.step('Settings shows no other export under Export everything, and a failure stays on its screen', async () => {
    await page.getByRole('option').first().click();
    await pickFolder(join(place.dir, 'another'));
    await button(page, 'Export…').click();
    await toast(page, '1 original exported').getByRole('button', { name: 'Dismiss' }).click();
    await goTo('Settings');
    await expect(group('Library')).toContainText('3 items');
    await expect(group('Library')).not.toContainText('exported');
    await pickFolder(join(place.dir, 'all'));
    await button(page, 'Export…').click();
    await expect(group('Library')).toContainText(`exported to ${join(place.dir, 'all')}`);
    await pickFolder(join(file, 'out'));
    await button(page, 'Export…').click();
    await expect(toasts).toHaveCount(1);
    await goTo('Activity');
    await expect(toasts).toHaveCount(0);
  });

  await test.step('what a check and a second copy reported goes once it no longer holds', async () => {
    const spoil = (bytes: Uint8Array) =>
      writeInPlace(
        originalsOf(library).find((each) => readFileSync(each).equals(bytes)),
        'spoilt',
      );
    const { location: library } = (await call('app.status')).library;
    await goTo('Settings');
    await press(button(page, 'Verify'));
    await expect(group('Safety')).toContainText('No problems found.');
    await expect(group('Safety').locator(':focus')).toHaveCount(1);

    spoil(photos[1]);
    spoil(photos[2]);
    for (const name of ['b.jpg', 'c.jpg']) rmSync(join(library, 'Albums/Camera', name));
    await pickFolder(join(place.dir, 'copy'));
    await button(page, 'Choose a folder…').click();
    await expect(group('Second copies')).toContainText('The last update could not copy 2 files.');
    await press(button(page, 'Remove…'));
    await press(button(page, 'Remove'));
    await expect(group('Second copies')).not.toContainText(/could not copy|Incomplete/);
    await expect(focused).toHaveText('Second copies');

    await call('repair.find');
    await expect(group('Safety')).not.toContainText('No problems found.');
    await button(page, 'Verify').click();
    await expect(group('Safety')).toContainText('2 files are damaged.');
    rmSync(join(place.folder, CAMERA, 'c.jpg'));
    await call('repair.mend');
    await expect(group('Safety')).toContainText(/1 file is damaged.*c\.jpg/);
    await expect(group('Safety')).not.toContainText('b.jpg');
    place.put(`${CAMERA}/c.jpg`, photos[2]);
    await call('repair.mend');
    await expect(group('Safety')).not.toContainText('damaged');
  });

  await test.step('an edit that cannot replace its original names the file that needs it', async () => {
    place.put(`${CAMERA}/a.jpg`, await greyed(photos[0]), LONG_AGO + 100);
    await goTo('Old phone');
    await button(page, 'Check again').click();
    await button(page, 'Review changes').click();
    await expect(
      page.getByText(`${CAMERA}/twin.jpg in the folder is still the earlier version`),
    ).toBeVisible();
    await apply(page, 1);
  });
});
