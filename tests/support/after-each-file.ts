import { afterAll, vi } from 'vitest';

// Test files share a process.
afterAll(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});
