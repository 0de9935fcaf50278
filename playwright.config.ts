import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'tests/window',
  testMatch: '*.spec.ts',
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
});
