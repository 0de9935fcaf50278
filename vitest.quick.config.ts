import { defineConfig } from 'vitest/config';
import { shared } from './vitest.shared.ts';

const NEED_A_BUILD = [
  'tests/{cli,drills,upgrade}/**',
  'tests/*/command-line.test.ts',
  'tests/server/{processes,recovery}.test.ts',
  'tests/media/workers.test.ts',
  'tests/window/{connections,launch}.test.ts',
];

/** These need nothing more, but would not fit in the time. */
const SLOW = [
  'tests/media/{compare,dates,kinds,relation,real-files}.test.ts',
  'tests/immich/{any-server/*,deletions,failures,histories,replacement,uploads}.test.ts',
  'tests/copies/adapters.test.ts',
  'tests/library/processes.test.ts',
  'tests/server/{access,backup,contract,drills,limits,uploads}.test.ts',
  'tests/simulation/{mutants,properties}.test.ts',
];

export default defineConfig({
  test: {
    ...shared,
    include: ['tests/**/*.test.ts'],
    exclude: [...NEED_A_BUILD, ...SLOW],
    env: { ALBUMEN_TEST_QUICK: '1' },
  },
});
