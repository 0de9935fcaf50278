import { defineConfig } from 'vitest/config';
import { isLong } from './tests/support/extent.ts';
import { shared } from './vitest.shared.ts';

const NEEDS_WINDOW = 'tests/cli/socket.test.ts';

/** What most depends on how a command reaches the service. The rest would not fit in CI's time twice. */
const ALWAYS_THROUGH_WINDOW = 'tests/cli/{loading,socket,status,sync}.test.ts';

export default defineConfig({
  test: {
    ...shared,
    projects: [
      { extends: true, test: { name: 'main', include: ['tests/**/*.test.ts'], exclude: [NEEDS_WINDOW] } },
      {
        extends: true,
        test: {
          name: 'through-window',
          include: [isLong ? 'tests/cli/*.test.ts' : ALWAYS_THROUGH_WINDOW],
          // These run no command of Albumen's.
          exclude: ['tests/cli/json.test.ts', 'tests/cli/launcher.test.ts'],
          env: { ALBUMEN_TEST_THROUGH_WINDOW: '1' },
          globalSetup: ['tests/support/display-setup.mjs'],
        },
      },
    ],
  },
});
