import { strictEqual } from 'node:assert';
import { randomBytes } from 'node:crypto';
import { type Cli, outputOf } from '../tests/support/cli.ts';
import type { Benchmark, Row } from './support/benchmark.ts';
import { checkOutcome } from './support/check.ts';
import { growIndex } from './support/grow-index.ts';
import { peakMemory, time } from './support/measure.ts';
import { ALBUM_ON_PHONE, type Stage } from './support/stage.ts';

const FIND = `find ${ALBUM_ON_PHONE}/ -type f -printf '%s %T@ %p\\n'`;

/** A plan reads no content, so tiny files do. */
const tiny = () => randomBytes(200);

async function round(stage: Stage, cli: Cli, actions: number) {
  const find = await time(() => outputOf(stage.adb('shell', FIND)));
  let [output, memory] = ['', 0];
  const seconds = await time(async () => {
    const running = cli.start('plan', '--json');
    memory = await peakMemory(Number(running.child.pid), outputOf(running));
    output = running.output.stdout;
  });
  strictEqual(JSON.parse(output).actions.length, actions);
  return { seconds, memory, find };
}

function measure(stage: Stage, albumenOf: () => Promise<Cli>, actions: number) {
  return stage.medians(async () => round(stage, await albumenOf(), actions));
}

async function measureBoth(stage: Stage, count: number) {
  await stage.fill(count, tiny);
  const first = await measure(stage, () => stage.freshAlbumen(), count);
  const backedUp = await stage.freshAlbumen();
  checkOutcome(await backedUp.json('apply'), 'copied', count);
  // This one also takes every new photo from the library's feed. A median would hide it.
  const catchingUp = await round(stage, backedUp, 0);
  return { backedUp, first, catchingUp, unchanged: await measure(stage, async () => backedUp, 0) };
}

/** 50,000 files against `find`, and then ten times as many against those. */
export const plan: Benchmark = async (stage) => {
  const count = stage.scaled(50_000);
  const { backedUp, ...small } = await measureBoth(stage, count);
  await stage.fill(count * 10, tiny, count);
  await growIndex(backedUp.home, await stage.phone.open());
  const unchanged = await measure(stage, async () => backedUp, 0);
  const large = { unchanged, first: await measure(stage, () => stage.freshAlbumen(), count * 10) };

  const [few, many] = [count, count * 10].map((files) => `${files.toLocaleString('en')} files`);
  const rows = (['first', 'unchanged'] as const).flatMap((kind): Row[] => {
    const name = kind === 'first' ? 'First plan' : 'No-change plan';
    const [before, after] = [small[kind], large[kind]];
    return [
      {
        work: `${name} for ${few}`,
        albumen: before.seconds,
        baseline: '`find -printf` on the phone',
        reference: before.find,
        unit: 's',
      },
      {
        work: `${name} for ${many}`,
        albumen: after.seconds,
        baseline: few,
        reference: before.seconds,
        unit: 's',
      },
      { work: 'Its peak memory', albumen: after.memory, baseline: few, reference: before.memory, unit: 'MB' },
    ];
  });
  return rows.concat({
    work: `The plan that follows a backup of ${few}, once`,
    albumen: small.catchingUp.seconds,
    baseline: '`find -printf` on the phone',
    reference: small.catchingUp.find,
    unit: 's',
  });
};
