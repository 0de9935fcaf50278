// A backup over MTP beside mtp-tools fetching the same files, in the USB lab.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { Argument, program } from 'commander';
import { root } from '../scripts/setup/system.mjs';
import { LONG_AGO, writeAt } from '../tests/support/files.ts';
import { median } from './support/measure.ts';
import { photosOfSize } from './support/photos.ts';

const RESPONDERS = ['umtp', 'qemu'];
const SIZE = 3_000_000;
/** The time for so many is taken off as start-up. The emulator is still translating code during the first ones. */
const FEW = 10;

program
  .name('npm run bench:mtp --')
  .addArgument(new Argument('[responders...]', 'both, unless named').choices(RESPONDERS))
  .option('--files <count>', 'how many photos of 3 MB', Number, 100)
  .option('--runs <count>', 'how many runs each median is of', Number, 3)
  .parse();
const { files, runs } = program.opts();
if (![files, runs].every((count) => Number.isInteger(count) && count > 0))
  program.error('Counts start at 1.');
const responders = program.args.length > 0 ? program.args : RESPONDERS;

const photos = mkdtempSync(join(tmpdir(), 'albumen-mtp-'));
process.on('exit', () => rmSync(photos, { recursive: true, force: true }));
const photo = await photosOfSize(SIZE);
for (const [album, count] of Object.entries({ few: FEW, many: FEW + files })) {
  for (let index = 0; index < count; index++)
    writeAt(photos, `${album}/${album}-${index}.jpg`, photo(), LONG_AGO);
}

const lab = spawn('bash', ['scripts/usb-lab', 'run', 'bench/mtp.sh', photos, String(runs), ...responders], {
  cwd: root,
  env: {
    // The responder runs in the guest too, where a real phone brings its own processor.
    USB_LAB_CORES: '2',
    ...process.env,
    PATH: dirname(process.execPath) + delimiter + process.env.PATH,
  },
  stdio: ['ignore', 'pipe', 'inherit'],
});
const ended = once(lab, 'close');
const lines: string[] = [];
for await (const line of createInterface(lab.stdout)) {
  console.error(line);
  lines.push(line);
}
const [code] = await ended;
if (code !== 0) program.error(`The lab ended with ${code}.`);

const seconds = (run: string): number =>
  median(
    lines.filter((line) => line.startsWith(`took ${run} `)).map((line) => Number(line.split(' ').at(-1))),
  );
console.log(`| Responder, ${files} × 3 MB | Albumen | mtp-tools | Ratio |\n|---|--:|--:|--:|`);
for (const responder of responders) {
  const [albumen, libmtp] = ['albumen', 'mtp-tools'].map(
    (tool) => seconds(`${responder} ${tool} many`) - seconds(`${responder} ${tool} few`),
  );
  console.log(
    `| ${responder} | ${albumen.toFixed(1)} s | ${libmtp.toFixed(1)} s | ${(albumen / libmtp).toFixed(2)}× |`,
  );
}
