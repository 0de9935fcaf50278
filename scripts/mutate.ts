import { execFileSync } from 'node:child_process';
import { Command } from 'commander';
import { positive } from '../src/cli/arguments.ts';
import { packagePath } from '../src/common/package-path.ts';
import { MUTATIONS } from '../tests/simulation/mutations/mutations.ts';

const options = new Command('npm run mutate --')
  .description('Breaks each safety rule in turn, and expects the simulation to report a violation.')
  .option('--seeds <count>', 'how many histories to try on each', '3000')
  .option('--rule <number>', 'only this rule', positive)
  .parse()
  .opts();

console.log('| Rule | Broken so that | First seed | The simulation reports |\n|---|---|---|---|');
for (const [number, { rule, breach }] of MUTATIONS.entries()) {
  if (options.rule && options.rule !== rule) continue;
  const hunt = [packagePath('tests/simulation/mutations/hunt.ts'), String(number), options.seeds];
  const found = execFileSync(process.execPath, hunt, { encoding: 'utf8' });
  const { seed = '', violation = '**Nothing**' } = found ? JSON.parse(found) : {};
  console.log(`| ${rule} | ${breach} | ${seed} | ${violation} |`);
  if (!found) process.exitCode = 1;
}
