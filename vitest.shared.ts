import type { TestUserConfig } from 'vitest/config';

export const shared = {
  testTimeout: 300_000,
  hookTimeout: 300_000,
  // Many tests wait on a phone or a child process, so two cores can keep three busy.
  maxWorkers: 3,
  // Loading the engine anew for each file would take longer than most files' tests.
  isolate: false,
  setupFiles: ['tests/support/after-each-file.ts'],
  globalSetup: ['tests/support/global-setup.mjs'],
} satisfies TestUserConfig;
