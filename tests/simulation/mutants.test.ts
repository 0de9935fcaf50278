import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { MUTATIONS } from './mutations/mutations.ts';
import { findCatchingSeed, SEEDS_FILE } from './mutations/search.ts';

const seeds = JSON.parse(readFileSync(SEEDS_FILE, 'utf8'));

test.each(MUTATIONS)('the simulation catches “$breach”', async ({ breach }) => {
  const hint = 'If histories have changed, "npm run mutate" finds the seeds again';
  expect(await findCatchingSeed(breach, seeds[breach], seeds[breach]), hint).toBeDefined();
});
