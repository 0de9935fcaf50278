import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/**/*.test.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Many tests wait on a phone or a child process, so two cores can keep three busy.
    maxWorkers: 3,
  },
});
