import { program } from 'commander';
import { positive, wholeNumber } from '../src/cli/arguments.ts';
import { columns } from '../src/cli/format.ts';
import { drill, type Tally } from '../tests/drills/drill.ts';
import { FILE_SYSTEMS } from '../tests/drills/loop-disk.ts';
import { TASKS } from '../tests/drills/round.ts';
import { rigSkipReason, startRigPhone } from '../tests/support/rig.ts';

function report({ counted, tooLate, rounds }: Tally, seed: number): string[] {
  const kinds = [...new Set(counted.map(({ interruption }) => interruption))];
  const row = (title: string, some: Tally['counted']): string[] => {
    const counts = kinds.map((kind) => some.filter(({ interruption }) => interruption === kind).length);
    return [title, ...counts, some.length].map(String);
  };
  const during = (name: string): Tally['counted'] => counted.filter(({ task }) => task === name);
  return [
    ...columns([
      ['', ...kinds, 'all'],
      ...Object.keys(TASKS).map((name) => row(name, during(name))),
      row('all', counted),
    ]),
    '',
    `Nothing was lost, and every round settled. Seed: ${seed}. Rounds: ${rounds}. Too late to count: ${tooLate}.`,
  ];
}

const { count, seed, powerCuts } = program
  .name('npm run drill --')
  .description('Kills the built command line and pulls its cable at random moments, on the real adbd.')
  .option('--power-cuts', 'cut the power of the computer and the phone instead, on ext4 and xfs images')
  .option('--count <count>', 'how many interruptions must come while work is under way', positive, 30)
  .option('--seed <number>', 'fixes the files and the moments', wholeNumber, 1)
  .parse()
  .opts();

if (rigSkipReason) program.error(`The drill cannot run here: ${rigSkipReason}.`);
// Exiting is what stops the phone and unmounts the images.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(1));

const onRound = ({ counted }: Tally): void => console.error(`${counted.length} of ${count} interruptions.`);
const options = { count, seed, fileSystems: powerCuts && FILE_SYSTEMS, keepsFailure: true, onRound };
const tally = await drill(await startRigPhone(), options).catch((error: Error) =>
  program.error(error.message),
);
console.log(report(tally, seed).join('\n'));
