import { defineConfig } from 'vitest/config';
import { shared } from './vitest.shared.ts';

const NEEDS_WINDOW = 'tests/cli/socket.test.ts';

export default defineConfig({
  test: {
    ...shared,
    projects: [
      { extends: true, test: { name: 'main', include: ['tests/**/*.test.ts'], exclude: [NEEDS_WINDOW] } },
      {
        extends: true,
        test: {
          name: 'through-window',
          include: ['tests/cli/*.test.ts'],
          // These run no command of Albumen's.
          exclude: ['tests/cli/json.test.ts', 'tests/cli/launcher.test.ts'],
          env: { ALBUMEN_TEST_THROUGH_WINDOW: '1' },
          globalSetup: ['tests/support/display-setup.mjs'],
        },
      },
    ],
  },
});
