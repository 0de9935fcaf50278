import { strictEqual } from 'node:assert';
import { randomBytes } from 'node:crypto';
import { renameSync } from 'node:fs';
import type { Cli } from '../tests/support/cli.ts';
import { LONG_AGO } from '../tests/support/files.ts';
import type { Benchmark, Row } from './support/benchmark.ts';
import { checkOutcome } from './support/check.ts';
import { time } from './support/measure.ts';
import { ALBUM, packagedCli } from './support/stage.ts';

type Layout = 'one' | 'many';

/** 20,000 files in 2,000 folders under one link, against the same files in one folder. */
export const folders: Benchmark = async (stage) => {
  const { phone } = stage;
  const [count, spread] = [stage.scaled(20_000), stage.scaled(2_000)];
  for (let index = 0; index < count; index++) {
    const bytes = randomBytes(200);
    for (const folder of ['.one', `.many/${index % 20}/Day ${index % spread}`])
      phone.put(`DCIM/${folder}/IMG_${index}.jpg`, bytes, LONG_AGO + index);
  }
  await stage.settle();
  const homes = { one: await packagedCli(phone.env), many: await packagedCli(phone.env) };

  /** Each layout waits in a dot folder, which no plan enters, so that the two can take turns. */
  async function inTurn<T>(work: (cli: Cli, layout: Layout) => Promise<T>): Promise<Record<Layout, T>> {
    const withLayout = async (layout: Layout): Promise<T> => {
      const [parked, album] = [phone.hostPath(`DCIM/.${layout}`), phone.hostPath(ALBUM)];
      renameSync(parked, album);
      return work(homes[layout], layout).finally(() => renameSync(album, parked));
    };
    return { one: await withLayout('one'), many: await withLayout('many') };
  }

  async function row(plan: string, actions: number): Promise<Row> {
    const { one, many } = await stage.medians(() =>
      inTurn((cli) => time(async () => strictEqual((await cli.json('plan')).actions.length, actions))),
    );
    const work = `${plan} for ${count.toLocaleString('en')} files in ${spread.toLocaleString('en')} folders`;
    return { work, albumen: many, baseline: 'The same files in one folder', reference: one, unit: 's' };
  }

  try {
    await inTurn((cli, layout) => cli.text('link', ALBUM, ...(layout === 'many' ? ['--subfolders'] : [])));
    const first = await row('First plan', count);
    await inTurn(async (cli) => checkOutcome(await cli.json('apply'), 'copied', count));
    return [first, await row('No-change plan', 0)];
  } finally {
    for (const cli of Object.values(homes)) cli.remove();
  }
};
