import { deepStrictEqual } from 'node:assert';
import { join } from 'node:path';
import prettyBytes from 'pretty-bytes';
import { outputOf, start } from '../tests/support/cli.ts';
import type { Benchmark } from './support/benchmark.ts';
import { checkOutcome } from './support/check.ts';
import { photosOfSize } from './support/photos.ts';

const COUNT = 1000;
const SIZE = 3_000_000;

export const copy: Benchmark = async (stage) => {
  const count = stage.scaled(COUNT);
  await stage.fill(count, await photosOfSize(SIZE));
  const cli = await stage.freshAlbumen();
  checkOutcome(await cli.json('apply'), 'copied', count);
  // Only the originals, since `cp` would write again whatever in `Albums/` is not a hard link.
  const originals = join(cli.library, '.albumen', 'originals');

  const { albumen, reference } = await stage.medians(async () => {
    const reference = await stage.timeInto((folder) => outputOf(start('cp', ['-a', originals, folder])));
    const albumen = await stage.timeInto(async (folder) => {
      const { copied, failed } = await cli.json('copies', 'add', folder);
      deepStrictEqual({ copied, failed }, { copied: count, failed: [] });
    });
    for (const { id } of await cli.json('copies', 'list')) await cli.text('copies', 'remove', id);
    return { albumen, reference };
  });

  const work = `A first copy of ${count.toLocaleString('en')} × ${prettyBytes(SIZE)} to a folder`;
  return [{ work, albumen, baseline: '`cp -a`, then `sync`', reference, unit: 's' }];
};
