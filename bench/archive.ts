import { deepStrictEqual } from 'node:assert';
import { statfsSync } from 'node:fs';
import prettyBytes from 'pretty-bytes';
import { type Cli, outputOf, start } from '../tests/support/cli.ts';
import { LONG_AGO, writeAt } from '../tests/support/files.ts';
import type { Benchmark } from './support/benchmark.ts';
import { peakMemory, time } from './support/measure.ts';
import { photosOfSize } from './support/photos.ts';
import { packagedCli } from './support/stage.ts';

const CATALOGUED = 20_000;
/** Of a camera's photo. Where the disk has no room for that many, they are smaller, which is the harder case. */
const FULL_SIZE = 3_000_000;
const RESCANNED = 200_000;
const IN_A_FOLDER = 100;

function fill(dir: string, count: number, contentOf: (index: number) => Uint8Array | string): void {
  for (let index = 0; index < count; index++) {
    const folder = Math.floor(index / IN_A_FOLDER);
    writeAt(
      dir,
      `${2013 + (folder % 12)}/Album ${folder}/IMG_${index}.jpg`,
      contentOf(index),
      LONG_AGO + index,
    );
  }
}

async function withAlbumen<T>(use: (cli: Cli) => Promise<T>): Promise<T> {
  const cli = await packagedCli();
  return use(cli).finally(cli.remove);
}

export const catalogue: Benchmark = (stage) =>
  stage.withFolder(async (dir) => {
    const count = stage.scaled(CATALOGUED);
    const { bavail, bsize } = statfsSync(dir);
    const room = Math.min(Number(process.env.BENCH_BYTES ?? Infinity), (bavail * bsize) / 2);
    const size = Math.min(FULL_SIZE, Math.floor(room / count / 100_000) * 100_000);
    fill(dir, count, await photosOfSize(size));
    await stage.settle();
    const figures = await stage.medians(async () => ({
      reference: await time(() =>
        outputOf(start('find', [dir, '-type', 'f', '-exec', 'openssl', 'dgst', '-sha256', '{}', '+'])),
      ),
      albumen: await withAlbumen((cli) =>
        time(async () => deepStrictEqual((await cli.json('archive', 'add', dir)).added, count)),
      ),
    }));
    const work = `Catalogue ${count.toLocaleString('en')} × ${prettyBytes(size)}`;
    return [{ work, ...figures, baseline: '`openssl dgst -sha256`', unit: 's' }];
  });

export const rescan: Benchmark = (stage) =>
  stage.withFolder((dir) =>
    withAlbumen(async (cli) => {
      const count = stage.scaled(RESCANNED);
      fill(dir, count, (index) => `photo ${index}`);
      await stage.settle();
      await cli.text('archive', 'add', dir);
      const { albumen, reference, memory } = await stage.medians(async () => {
        const reference = await time(() => outputOf(start('find', [dir, '-printf', '%p %s %T@ %C@\n'])));
        let memory = 0;
        const albumen = await time(async () => {
          const started = cli.start('--json', 'archive', 'scan');
          memory = await peakMemory(started.child.pid as number, started.ended);
          const [{ files, read }] = JSON.parse(await outputOf(started));
          deepStrictEqual([files.count, read.count], [count, 0]);
        });
        return { albumen, reference, memory };
      });
      const work = `An unchanged rescan of ${count.toLocaleString('en')} files`;
      return [
        { work, albumen, baseline: '`find -printf`', reference, unit: 's' },
        { work: 'Its peak memory', albumen: memory, baseline: 'The aim', reference: 400, unit: 'MB' },
      ];
    }),
  );
