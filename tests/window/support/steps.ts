import { expect, type Page } from '@playwright/test';
import { samplePhoto } from '../../../scripts/samples/photo.ts';
import type { Window } from './launch.ts';

export const button = (page: Page, name: string | RegExp) =>
  page.getByRole('main').getByRole('button', { name, exact: true });

export const heading = (page: Page, name: string | RegExp) =>
  page.getByRole('heading', { name, exact: true });

export const figure = (page: Page, name: string) => page.getByRole('figure', { name, exact: true });

export const waiting = (page: Page, label: string, count: number) =>
  page.getByRole('navigation').getByRole('button', { name: `${label} ${count} waiting` });

export const toast = (page: Page, text: string) => page.getByRole('alert').filter({ hasText: text });

/** What the foot of a selectable list says. */
export const summary = (page: Page) => page.locator('.selection-bar').getByRole('status');

export const smallPhoto = (seed: number) => samplePhoto({ seed, width: 320, height: 240 });

/** From the phone's page, while no album is linked. */
export async function linkCamera(page: Page) {
  await button(page, 'Link Camera').click();
  await button(page, 'Link album').click();
}

/** Adds the folder as a phone, and links its camera album. */
export async function linkFolder({ page, goTo, pickFolder }: Window, dir: string) {
  await pickFolder(dir);
  await goTo('Add a phone or folder');
  await button(page, 'Choose a folder…').click();
  await linkCamera(page);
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
