// A first upload of many small photos from a folder to a real Immich, beside Immich's own command line.

import { strictEqual } from 'node:assert';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { program } from 'commander';
import { createCli, outputOf, start } from '../tests/support/cli.ts';
import { LONG_AGO, writeAt } from '../tests/support/files.ts';
import { IMMICH_URL, realAccount } from '../tests/support/immich/real.ts';
import { checkOutcome } from './support/check.ts';
import { median, time } from './support/measure.ts';
import { photosOfSize } from './support/photos.ts';

const ALBUM = 'Camera';
const SIZE = 30_000;

program
  .name('npm run bench:immich --')
  .description(
    'Needs IMMICH_URL and IMMICH_ADMIN_KEY, as the tests do, and `immich` from @immich/cli on the PATH.',
  )
  .option('--count <photos>', 'how many to upload', Number, 2500)
  .option('--runs <count>', 'how many runs each median is of', Number, 3)
  .parse();
const { count, runs } = program.opts();
if (!IMMICH_URL) program.error('Set IMMICH_URL to an Immich that can be thrown away afterwards.');
if (![count, runs].every((value) => Number.isInteger(value) && value > 0))
  program.error('--count and --runs must be whole numbers above 0.');

const folder = mkdtempSync(join(tmpdir(), 'albumen-bench-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
const nextPhoto = await photosOfSize(SIZE);
for (let index = 0; index < count; index++)
  writeAt(folder, `${ALBUM}/IMG_${index}.jpg`, nextPhoto(), LONG_AGO + index);

type Upload = (key: string) => Promise<number>;

const albumen: Upload = async (key) => {
  const cli = await createCli({
    program: process.execPath,
    folder,
    env: { ALBUMEN_LIBRARY: IMMICH_URL, ALBUMEN_TOKEN: key },
  });
  await cli.text('link', ALBUM);
  return time(async () => checkOutcome(await cli.json('apply'), 'copied', count)).finally(cli.remove);
};

function immichCli(...flags: string[]): Upload {
  const NODE_OPTIONS = `--import=${import.meta.resolve('./support/device-fields.mjs')}`;
  const args = ['upload', '--album-name', ALBUM, '--no-progress', ...flags, join(folder, ALBUM)];
  return (key) => {
    const env = {
      ...process.env,
      NODE_OPTIONS,
      IMMICH_INSTANCE_URL: `${IMMICH_URL}/api`,
      IMMICH_API_KEY: key,
    };
    return time(() => outputOf(start('immich', args, env)));
  };
}

/** Seconds, for a new user. They count only if the album then has every photo. */
async function measure(upload: Upload): Promise<number> {
  const account = await realAccount(['all']);
  const seconds = await upload(account.key);
  strictEqual((await account.call('GET', '/albums'))[0]?.assetCount, count);
  await account.dropJobs();
  return seconds;
}

const sides = Object.entries({
  Albumen: albumen,
  '`immich upload`': immichCli(),
  '`immich upload --concurrency 16`': immichCli('--concurrency', '16'),
}).map(([name, upload]) => ({ name, upload, times: [] as number[] }));
for (let round = 0; round < runs; round++) {
  for (const { name, upload, times } of sides) {
    times.push(await measure(upload));
    console.error(`${name}: ${times[round].toFixed(1)} s`);
  }
}

console.log(`| ${count} × ${SIZE / 1000} KB, median of ${runs} | Time | Albumen's ratio |\n|---|--:|--:|`);
for (const { name, times } of sides) {
  const ratio = median(sides[0].times) / median(times);
  console.log(`| ${name} | ${median(times).toFixed(1)} s | ${ratio.toFixed(2)}× |`);
}
