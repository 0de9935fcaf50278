import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import { samplePhoto } from '../../../scripts/samples/photo.ts';
import type { Window } from './launch.ts';

export const CAMERA = 'DCIM/Camera';

export const button = (page: Page, name: string | RegExp) =>
  page.getByRole('main').getByRole('button', { name, exact: true });

export const heading = (page: Page, name: string | RegExp) =>
  page.getByRole('heading', { name, exact: true });

export const smallPhoto = (seed: number) => samplePhoto({ seed, width: 320, height: 240 });

/** The SHA-256 of everything in a folder, hidden files too, by name. */
export function hashesIn(dir: string): Record<string, string> {
  const hashOf = (name: string) =>
    createHash('sha256')
      .update(readFileSync(join(dir, name)))
      .digest('hex');
  return Object.fromEntries(readdirSync(dir).map((name) => [name, hashOf(name)]));
}

export async function addFolder({ page, goTo, pickFolder }: Window, dir: string) {
  await pickFolder(dir);
  await goTo('Add a phone or folder');
  await button(page, 'Choose a folder…').click();
}

/** From the phone's page, while no album is linked. */
export async function linkCamera(page: Page) {
  await button(page, 'Link Camera').click();
  await button(page, 'Link album').click();
}

/** From a review: applies it, and goes back once all is done. */
export async function apply(page: Page, count: number) {
  await button(page, new RegExp(`^Apply ${count} changes?$`)).click();
  await expect(heading(page, 'All done')).toBeVisible({ timeout: 90_000 });
  await button(page, 'Done').click();
}

export async function reviewAndApply(page: Page, count: number) {
  await button(page, 'Review changes').click();
  await apply(page, count);
}
