import { expect, type Locator, type Page } from '@playwright/test';
import type { Window } from '../../tests/window/support/launch.ts';

export interface Visiting {
  window: Window;
  /** Called on each screen once it has settled. */
  visit(name: string): Promise<void>;
}

/** Until nothing on the page waits for an answer from main. */
export async function settled(page: Page, timeout: number): Promise<void> {
  const unanswered = page.locator('.loading, .album-cover:empty, [aria-posinset]:empty');
  await expect(unanswered.or(page.getByText(/^Checking.*…$/))).toHaveCount(0, { timeout });
}

export async function visitEach({ window, visit }: Visiting, screens: string[], suffix = ''): Promise<void> {
  for (const screen of screens) {
    await window.goTo(screen);
    await visit(screen.toLowerCase().replaceAll(' ', '-') + suffix);
  }
}

export async function visitDialog(
  { window: { page }, visit }: Visiting,
  opener: Locator,
  name: string,
): Promise<void> {
  const dialogs = page.getByRole('dialog');
  await opener.waitFor();
  const before = await dialogs.count();
  await opener.click();
  await expect(dialogs).toHaveCount(before + 1);
  await visit(name);
  await page.keyboard.press('Escape');
  await expect(dialogs).toHaveCount(before);
}
