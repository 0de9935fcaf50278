import { availableParallelism, cpus, release, totalmem, type } from 'node:os';
import { Argument, InvalidArgumentError, program } from 'commander';
import { rigSkipReason, startRigPhone } from '../tests/support/rig.ts';
import { catalogue, rescan } from './archive.ts';
import { backupLarge, backupSmall } from './backup.ts';
import { copy } from './copy.ts';
import { folders } from './folders.ts';
import { backupMemory, memory } from './memory.ts';
import { offload } from './offload.ts';
import { plan } from './plan.ts';
import { restore } from './restore.ts';
import { status } from './status.ts';
import type { Benchmark, Row } from './support/benchmark.ts';
import { Stage } from './support/stage.ts';
import { usb } from './usb.ts';
import { exportAll, verify } from './verify-export.ts';
import { scroll } from './window.ts';
import { launch } from './window-launch.ts';

const BENCHMARKS: Record<string, Benchmark> = {
  'backup-large': backupLarge,
  'backup-small': backupSmall,
  'backup-memory': backupMemory,
  usb,
  restore,
  copy,
  verify,
  export: exportAll,
  plan,
  folders,
  status,
  catalogue,
  rescan,
  memory,
  offload,
  scroll,
  launch,
};

function positive(text: string): number {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('It must be a number above 0.');
}

function tableLine({ work, albumen, baseline, reference, unit }: Row): string {
  const figure = (value: number): string => `${value.toFixed({ s: 2, 'MB/s': 1 }[unit] ?? 0)} ${unit}`;
  return `| ${work} | ${figure(albumen)} | ${baseline} | ${figure(reference)} | ${(albumen / reference).toFixed(2)}× |`;
}

program
  .name('npm run bench --')
  .description('Measures the built command line on the real adbd, beside a baseline in the same run.')
  .addArgument(new Argument('[names...]', 'all, unless named').choices(Object.keys(BENCHMARKS)))
  .option('--scale <factor>', "multiplies the numbers of files, and the video's size", positive, 1)
  .option('--runs <count>', 'how many runs each median is of', (text) => Math.ceil(positive(text)), 3)
  .parse();

if (rigSkipReason) program.error(`The benchmarks cannot run here: ${rigSkipReason}.`);
// Exiting is what stops the phone and removes the files.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

const { scale, runs } = program.opts();
console.log('| Work | Albumen | Baseline | Its figure | Ratio |\n|---|--:|---|--:|--:|');
for (const name of program.args.length > 0 ? program.args : Object.keys(BENCHMARKS)) {
  console.error(`Measuring ${name}…`);
  const stage = new Stage(await startRigPhone({ plain: true }), scale, runs);
  for (const row of await BENCHMARKS[name](stage).finally(() => stage.close())) console.log(tableLine(row));
}

console.log(
  `\nMedians of ${runs}, over loopback and not USB. ${cpus()[0]?.model}, ${availableParallelism()} cores, ` +
    `${Math.round(totalmem() / 2 ** 30)} GiB, ${type()} ${release()}, Node ${process.versions.node}.`,
);
