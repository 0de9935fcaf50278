import { readFileSync, writeFileSync } from 'node:fs';
import { Command, Option } from 'commander';
import { MUTATIONS } from '../tests/simulation/mutations/mutations.ts';
import { SEEDS_FILE, startSearcher } from '../tests/simulation/mutations/search.ts';

const options = new Command('npm run mutate --')
  .description(
    'Breaks each safety rule in turn, and records the first seed at which the simulation reports a violation.',
  )
  .option('--seeds <count>', 'how many histories to try on each', '3000')
  .addOption(
    new Option('--rule <number>', 'only this rule').choices([
      ...new Set(MUTATIONS.map(({ rule }) => String(rule))),
    ]),
  )
  .parse()
  .opts();

const known: Record<string, number> = JSON.parse(readFileSync(SEEDS_FILE, 'utf8'));
const seeds: Record<string, number | undefined> = {};
const searcher = startSearcher();
console.log('| Rule | Broken so that | First seed | The simulation reports |\n|---|---|---|---|');
for (const { rule, breach } of MUTATIONS) {
  seeds[breach] = known[breach];
  if (options.rule && options.rule !== String(rule)) continue;
  const found = await searcher.find(breach, 1, Number(options.seeds));
  console.log(`| ${rule} | ${breach} | ${found?.seed ?? ''} | ${found?.violation ?? '**Nothing**'} |`);
  seeds[breach] = found?.seed;
  if (!found) process.exitCode = 1;
}
searcher.stop();
writeFileSync(SEEDS_FILE, `${JSON.stringify(seeds, null, 2)}\n`);
