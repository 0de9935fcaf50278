import { defineConfig } from '@playwright/test';
import windowTests from '../../playwright.config.ts';

export default defineConfig({
  ...windowTests,
  testDir: '.',
  workers: 1,
  outputDir: '../../test-results/install',
  // An installation from git fetches the build tools and builds.
  timeout: 20 * 60_000,
});
