import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import sharp from 'sharp';
import { LONG_AGO, writeAt } from '../../support/files.ts';
import type { Window } from './launch.ts';
import { apply, button, figure, heading, toast, waiting } from './steps.ts';

/** From an album's page: shrinks a backed-up file, and has Quarantine bring its original back. Gives the shrunken bytes. */
export async function shrinkAndBringBack({ page }: Window, folder: string, name: string) {
  const original = readFileSync(join(folder, name));
  const shrunken = await sharp(original).resize(400).toBuffer();
  writeAt(folder, name, shrunken, LONG_AGO + 120);
  await button(page, 'Check again').click();
  await button(page, 'Review 1 change').click();
  await apply(page, 1);
  await waiting(page, 'Quarantine', 1).click();
  await expect(figure(page, 'In your library').getByRole('img')).not.toHaveJSProperty('naturalWidth', 0);
  await button(page, 'Bring back the original').click();
  await expect(heading(page, 'Nothing is waiting in quarantine')).toBeVisible();
  expect(readFileSync(join(folder, name)).equals(original)).toBe(true);
  return shrunken;
}

/** From an album's page: deletes a backed-up file, approves that, and restores the photo from the trash. */
export async function deleteAndRestore(
  { page, goTo }: Window,
  folder: string,
  name: string,
  isTrashed: () => boolean | Promise<boolean>,
) {
  rmSync(join(folder, name));
  await button(page, 'Check again').click();
  await button(page, 'Review 1 change').click();
  await page.getByRole('checkbox', { name }).check();
  expect(await isTrashed()).toBe(false);
  await apply(page, 1);
  expect(await isTrashed()).toBe(true);
  await goTo('Trash');
  await page.getByRole('option', { name }).filter({ hasText: 'Its file was' }).click();
  await button(page, 'Restore').click();
  await expect(toast(page, `${name} is back in Camera`)).toBeVisible();
  expect(await isTrashed()).toBe(false);
}
