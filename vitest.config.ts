import { defineConfig } from 'vitest/config';
import { shared } from './vitest.shared.ts';

const NEEDS_WINDOW = 'tests/cli/socket.test.ts';

/** Long journeys whose subject is not how a command reaches the service. They would not fit in CI's time twice. */
const JOURNEYS =
  'tests/cli/{albums-folder,archive,cards,coverage,doctor,household,lost-library,other-apps,recovery,share,sidecars,unattended}.test.ts';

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
          // The first two run no command of Albumen's.
          exclude: [
            'tests/cli/json.test.ts',
            'tests/cli/launcher.test.ts',
            ...(process.env.ALBUMEN_TEST_JOURNEYS ? [] : [JOURNEYS]),
          ],
          env: { ALBUMEN_TEST_THROUGH_WINDOW: '1' },
          globalSetup: ['tests/support/display-setup.mjs'],
        },
      },
    ],
  },
});
