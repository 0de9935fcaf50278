import { program } from 'commander';
import { positive, wholeNumber } from '../src/cli/arguments.ts';
import { columns } from '../src/cli/format.ts';
import { BLOWS } from '../tests/drills/blows.ts';
import { drill, type Tally } from '../tests/drills/drill.ts';
import { TASKS } from '../tests/drills/round.ts';
import { rigSkipReason, startRigPhone } from '../tests/support/rig.ts';

function report({ landed, missed, rounds }: Tally, seed: number): string[] {
  const kinds = Object.keys(BLOWS);
  const row = (title: string, blows: Tally['landed']): string[] =>
    [title, ...kinds.map((kind) => blows.filter(({ blow }) => blow === kind).length), blows.length].map(
      String,
    );
  const during = (name: string): Tally['landed'] => landed.filter(({ task }) => task === name);
  return [
    ...columns([
      ['', ...kinds, 'all'],
      ...Object.keys(TASKS).map((name) => row(name, during(name))),
      row('all', landed),
    ]),
    '',
    `Nothing was lost, and every round settled. Seed: ${seed}. Rounds: ${rounds}. Blows too late to count: ${missed}.`,
  ];
}

const { blows, seed } = program
  .name('npm run drill --')
  .description('Kills the built command line and pulls its cable at random moments, on the real adbd.')
  .option('--blows <count>', 'how many must land while work is under way', positive, 30)
  .option('--seed <number>', 'fixes the files and the moments', wholeNumber, 1)
  .parse()
  .opts();

if (rigSkipReason) program.error(`The drill cannot run here: ${rigSkipReason}.`);
// Exiting is what stops the phone.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

const showProgress = ({ landed }: Tally): void => console.error(`${landed.length} of ${blows} blows landed.`);
const tally = await drill(await startRigPhone(), blows, seed, showProgress).catch((error: Error) =>
  program.error(error.message),
);
console.log(report(tally, seed).join('\n'));
