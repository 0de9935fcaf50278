import { strictEqual } from 'node:assert';
import { randomBytes } from 'node:crypto';
import { type Cli, outputOf } from '../tests/support/cli.ts';
import type { Benchmark, Row } from './support/benchmark.ts';
import { checkOutcome } from './support/check.ts';
import { time } from './support/measure.ts';
import { ALBUM_ON_PHONE } from './support/stage.ts';

const FIND = `find ${ALBUM_ON_PHONE}/ -type f -printf '%s %T@ %p\\n'`;

export const plan: Benchmark = async (stage) => {
  const count = stage.scaled(50_000);
  // A plan reads no content, so tiny files do.
  await stage.fill(count, () => randomBytes(200));

  async function measure(name: string, albumenOf: () => Promise<Cli>, actions: number): Promise<Row> {
    const figures = await stage.medians(async () => {
      const cli = await albumenOf();
      let output = '';
      const reference = await time(() => outputOf(stage.adb('shell', FIND)));
      const albumen = await time(async () => {
        output = await cli.text('plan', '--json');
      });
      strictEqual(JSON.parse(output).actions.length, actions);
      return { albumen, reference };
    });
    const work = `${name} for ${count.toLocaleString('en')} files`;
    return { work, baseline: '`find -printf` on the phone', unit: 's', ...figures };
  }

  const first = await measure('First plan', () => stage.freshAlbumen(), count);
  const backedUp = await stage.freshAlbumen();
  checkOutcome(await backedUp.json('apply'), 'copied', count);
  return [first, await measure('No-change plan', async () => backedUp, 0)];
};
