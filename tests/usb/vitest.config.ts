import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/usb/*.lab.ts'],
    pool: 'threads',
    testTimeout: 600_000,
    hookTimeout: 600_000,
    reporters: ['verbose'],
  },
});
