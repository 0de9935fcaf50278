import { defineConfig } from '@playwright/test';
import { onPath } from './scripts/setup/system.mjs';

export default defineConfig({
  testDir: 'tests/window',
  testMatch: '*.spec.ts',
  // Windows on one display would take the focus from each other.
  workers: onPath('Xvfb') ? 2 : 1,
  timeout: 180_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
});
