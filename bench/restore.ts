import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { outputOf } from '../tests/support/cli.ts';
import type { Benchmark } from './support/benchmark.ts';
import { checkOutcome } from './support/check.ts';
import { time } from './support/measure.ts';
import { photosOfSize } from './support/photos.ts';
import { ALBUM } from './support/stage.ts';

const PUSHED = 'Pushed';

export const restore: Benchmark = async (stage) => {
  const count = stage.scaled(500);
  await stage.fill(count, await photosOfSize(3_000_000));
  const cli = await stage.freshAlbumen();
  checkOutcome(await cli.json('apply'), 'copied', count);
  const originals = join(cli.library, 'Albums/Camera');

  const figures = await stage.medians(async () => {
    const reference = await time(async () => {
      await outputOf(stage.adb('push', originals, `/sdcard/${PUSHED}`));
      await outputOf(stage.adb('shell', `sha256sum /sdcard/${PUSHED}/*`));
    });
    rmSync(stage.phone.hostPath(PUSHED), { recursive: true });

    checkOutcome(await cli.json('offload', ALBUM, '--keep-days', '0', '--include-restored'), 'freed', count);
    await stage.settle();
    const albumen = await time(async () => checkOutcome(await cli.json('restore', ALBUM), 'copied', count));
    return { albumen, reference };
  });

  const baseline = '`adb push`, then `sha256sum` on the phone';
  return [{ work: `Restore ${count.toLocaleString('en')} × 3 MB`, baseline, unit: 's', ...figures }];
};
