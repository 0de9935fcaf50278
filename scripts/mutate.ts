import { execFileSync } from 'node:child_process';
import { Command, Option } from 'commander';
import { packagePath } from '../src/common/package-path.ts';
import { MUTATIONS } from '../tests/simulation/mutations/mutations.ts';

const options = new Command('npm run mutate --')
  .description('Breaks each safety rule in turn, and expects the simulation to report a violation.')
  .option('--seeds <count>', 'how many histories to try on each', '3000')
  .addOption(
    new Option('--rule <number>', 'only this rule').choices([
      ...new Set(MUTATIONS.map(({ rule }) => String(rule))),
    ]),
  )
  .parse()
  .opts();

console.log('| Rule | Broken so that | First seed | The simulation reports |\n|---|---|---|---|');
for (const [number, { rule, breach }] of MUTATIONS.entries()) {
  if (options.rule && options.rule !== String(rule)) continue;
  const hunt = [packagePath('tests/simulation/mutations/hunt.ts'), String(number), options.seeds];
  const found = execFileSync(process.execPath, hunt, { encoding: 'utf8' });
  const { seed = '', violation = '**Nothing**' } = found ? JSON.parse(found) : {};
  console.log(`| ${rule} | ${breach} | ${seed} | ${violation} |`);
  if (!found) process.exitCode = 1;
}
