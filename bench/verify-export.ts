import { deepStrictEqual } from 'node:assert';
import { join } from 'node:path';
import prettyBytes from 'pretty-bytes';
import { type Cli, outputOf, start } from '../tests/support/cli.ts';
import type { Benchmark } from './support/benchmark.ts';
import { checkOutcome } from './support/check.ts';
import { time } from './support/measure.ts';
import { photosOfSize } from './support/photos.ts';
import type { Stage } from './support/stage.ts';

const COUNT = 20_000;
const SIZE = 100_000;

async function smallFiles(stage: Stage): Promise<{ cli: Cli; count: number; files: string; album: string }> {
  const count = stage.scaled(COUNT);
  await stage.fill(count, await photosOfSize(SIZE));
  const cli = await stage.freshAlbumen();
  checkOutcome(await cli.json('apply'), 'copied', count);
  await stage.settle();
  const files = `${count.toLocaleString('en')} × ${prettyBytes(SIZE)}`;
  return { cli, count, files, album: join(cli.library, 'Albums') };
}

export const verify: Benchmark = async (stage) => {
  const { cli, count, files, album } = await smallFiles(stage);
  const figures = await stage.medians(async () => ({
    reference: await time(() =>
      outputOf(start('find', [album, '-type', 'f', '-exec', 'openssl', 'dgst', '-sha256', '{}', '+'])),
    ),
    albumen: await time(async () => {
      const { checked, damaged } = await cli.json('verify');
      deepStrictEqual({ checked, damaged }, { checked: count, damaged: [] });
    }),
  }));
  return [{ work: `Verify ${files}`, ...figures, baseline: '`openssl dgst -sha256`', unit: 's' }];
};

export const exportAll: Benchmark = async (stage) => {
  const { cli, count, files, album } = await smallFiles(stage);
  const figures = await stage.medians(async () => ({
    reference: await stage.timeInto((folder) => outputOf(start('cp', ['-a', album, folder]))),
    albumen: await stage.timeInto(async (folder) => {
      const { exported, failed } = await cli.json('export', folder);
      deepStrictEqual({ exported, failed }, { exported: count, failed: [] });
    }),
  }));
  return [{ work: `Export ${files}`, ...figures, baseline: '`cp -a`, then `sync`', unit: 's' }];
};
