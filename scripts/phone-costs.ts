import { deepStrictEqual } from 'node:assert';
import { program } from 'commander';
import { positive } from '../src/cli/arguments.ts';
import { columns } from '../src/cli/format.ts';
import { costOf } from '../tests/phone/costs.ts';
import { createCli } from '../tests/support/cli.ts';
import { CAMERA, LONG_AGO } from '../tests/support/files.ts';
import { PROFILES, rigSkipReason, startRigPhone } from '../tests/support/rig.ts';
import { samplePhoto, sampleTime } from './samples/photo.ts';

const STAR_EVERY = 10;

const { count, android } = program
  .name('npm run bench:phone --')
  .description('Counts what freeing and restoring ask of the phone, then checks its gallery.')
  .option('--count <count>', 'how many photos', positive, 500)
  .option('--android <version>', Object.keys(PROFILES).join(', '), '15')
  .parse()
  .opts();

const sdk = PROFILES[android] ?? program.error(`The rig has no Android ${android}.`);
if (rigSkipReason) program.error(`It cannot run here: ${rigSkipReason}.`);
// Exiting is what stops the phone.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

const rig = await startRigPhone({ sdk });
const cli = await createCli({ env: rig.env });
process.on('exit', cli.remove);
const picture = await samplePhoto({ seed: 1, width: 1000, height: 750 });
const shown = Array.from({ length: count }, (_, index) => ({
  path: `${CAMERA}/${String(index).padStart(6, '0')}.jpg`,
  starred: Number(sdk >= PROFILES[11] && index % STAR_EVERY === 0),
  taken: Date.parse(sampleTime(1)),
  mtime: LONG_AGO,
}));
for (const { path } of shown) rig.put(path, Buffer.concat([picture, Buffer.from(path)]), LONG_AGO);
await rig.star(...shown.flatMap(({ path, starred }) => (starred ? path : [])));
await cli.text('settings', 'previewEdge', '640');
await cli.text('link', CAMERA, '--keep-days', '0', '--no-keep-favourites');
await cli.text('apply');

const rows = [['', 'processes', 'a photo', 'Java starts', 'folder scans', 'volume scans', 'syncs']];
for (const command of ['offload', 'restore']) {
  const cost = await costOf(rig, () => cli.text(command, CAMERA));
  const { processes, javaStarts, scans, volumeScans, syncs } = cost;
  rows.push(
    [command, processes, (processes / count).toFixed(2), javaStarts, scans, volumeScans, syncs].map(String),
  );
  deepStrictEqual(
    rig.gallery().map(({ size, ...row }) => ({ ...row, isOriginal: size > picture.length })),
    shown.map((row) => ({ ...row, isOriginal: command === 'restore' })),
  );
}
console.log(
  [...columns(rows), '', `Each time, the gallery listed all ${count} once, dated, with their stars.`].join(
    '\n',
  ),
);
await rig.stop();
