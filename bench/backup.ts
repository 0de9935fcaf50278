import prettyBytes from 'pretty-bytes';
import { outputOf } from '../tests/support/cli.ts';
import type { Benchmark } from './support/benchmark.ts';
import { checkOutcome } from './support/check.ts';
import { sync, time } from './support/measure.ts';
import { photosOfSize } from './support/photos.ts';
import { ALBUM_ON_PHONE } from './support/stage.ts';

function backup(fullCount: number, size: number): Benchmark {
  return async (stage) => {
    const count = stage.scaled(fullCount);
    await stage.fill(count, await photosOfSize(size));

    const { albumen, pull, pullAndSync } = await stage.medians(async () => {
      const cli = await stage.freshAlbumen();
      const baseline = await stage.withFolder(async (folder) => {
        const pull = await time(() => outputOf(stage.adb('pull', '-a', ALBUM_ON_PHONE, folder)));
        return { pull, pullAndSync: pull + (await sync()) };
      });
      const albumen = await time(async () => checkOutcome(await cli.json('apply'), 'copied', count));
      return { albumen, ...baseline };
    });

    const work = `Back up ${count.toLocaleString('en')} × ${prettyBytes(size)}`;
    return [
      { work, albumen, baseline: '`adb pull -a`', reference: pull, unit: 's' },
      { work, albumen, baseline: '`adb pull -a`, then `sync`', reference: pullAndSync, unit: 's' },
    ];
  };
}

export const backupLarge = backup(1000, 3_000_000);
export const backupSmall = backup(5000, 100_000);
