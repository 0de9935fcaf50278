import { defineConfig } from '@playwright/test';
import { onPath } from './scripts/setup/system.mjs';

// Never the phones and cameras of whoever runs the tests.
process.env.ALBUMEN_USB = 'off';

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
