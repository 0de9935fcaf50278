import { readFileSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { MUTATIONS } from './mutations/mutations.ts';
import { SEEDS_FILE, startSearcher } from './mutations/search.ts';

const seeds = JSON.parse(readFileSync(SEEDS_FILE, 'utf8'));
const searcher = startSearcher();
afterAll(searcher.stop);

test.each(MUTATIONS)('the simulation catches “$breach”', async ({ breach }) => {
  const hint = 'If histories have changed, "npm run mutate" finds the seeds again';
  expect(await searcher.find(breach, seeds[breach], seeds[breach]), hint).toMatchObject({
    seed: seeds[breach],
  });
});
