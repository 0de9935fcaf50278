import { strictEqual } from 'node:assert';
import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { build } from 'vite';
import { packagePath } from '../src/common/package-path.ts';
import { type Cli, outputOf, start } from '../tests/support/cli.ts';
import { LONG_AGO } from '../tests/support/files.ts';
import type { Benchmark, Row } from './support/benchmark.ts';
import { checkOutcome } from './support/check.ts';
import { growIndex } from './support/grow-index.ts';
import { peakMemory, time } from './support/measure.ts';
import { ALBUM, ALBUM_ON_PHONE, ELECTRON, type Stage } from './support/stage.ts';

const FIND = `find ${ALBUM_ON_PHONE}/ -type f -printf '%s %T@ %p\\n'`;
const NEW = 10;
const PROBE = packagePath('out/bench/plan-probe.js');

type Figures = Record<string, { seconds: number; memory: number; find?: number }>;

/** A plan reads no content, so tiny files do. */
const tiny = () => randomBytes(200);

/** At half a million files, a plan with an action for each takes a minute. */
const runsFor = (actions: number) => (actions > 100_000 ? 1 : undefined);

async function watch(running: ReturnType<typeof start>) {
  const memory = await peakMemory(Number(running.child.pid), outputOf(running));
  return { memory, answer: JSON.parse(running.output.stdout) };
}

async function round(stage: Stage, cli: Cli, actions: number) {
  const find = await time(() => outputOf(stage.adb('shell', FIND)));
  let watched: Awaited<ReturnType<typeof watch>>;
  const seconds = await time(async () => {
    watched = await watch(cli.start('plan', '--json'));
  });
  strictEqual(watched.answer.actions.length, actions);
  return { seconds, memory: watched.memory, find };
}

/** The first plan under a new link classifies every file, so it is measured apart. */
async function inMode(stage: Stage, cli: Cli, mode: string, actions: number): Promise<Figures> {
  await cli.text('link', ALBUM, '--mode', mode, '--keep-days', '0');
  return {
    [`Full plan in \`${mode}\` mode, once`]: await round(stage, cli, actions),
    [`Plan in \`${mode}\` mode, ten new`]: await stage.medians(() => round(stage, cli, actions)),
  };
}

/** Run from source, it would take 250 MB more, and each start would count as another build. */
async function bundleProbe(): Promise<void> {
  process.once('exit', () => rmSync(dirname(PROBE), { recursive: true, force: true }));
  await build({
    configFile: false,
    logLevel: 'error',
    define: { SOURCE_HASH: '"bench"' },
    ssr: { noExternal: ['drizzle-orm', 'zod'] },
    build: { ssr: packagePath('bench/plan-probe.ts'), outDir: dirname(PROBE) },
  });
}

async function inWindow(stage: Stage, cli: Cli, kinds: Record<string, number>): Promise<Figures> {
  const probe = (kind: string) => watch(start(ELECTRON, [PROBE, kind], cli.env));
  // It keeps nothing that the command line's build has found.
  await probe('diff');
  const figures: Figures = {};
  for (const [kind, count] of Object.entries(kinds)) {
    figures[`The window’s ${kind === 'diff' ? kind : `${kind} plan`}`] = await stage.medians(async () => {
      const { memory, answer } = await probe(kind);
      strictEqual(answer.count, count);
      return { seconds: answer.seconds, memory };
    }, runsFor(count));
  }
  return figures;
}

/** In `move` mode, and for the restore, every file but the new ones is a preview. Those are uploaded and then offloaded. */
async function measureAll(stage: Stage, cli: Cli, count: number): Promise<Figures> {
  const phone = await stage.phone.open();
  const files = (await phone.list(ALBUM)).files.filter(({ path }) => !path.includes('NEW'));
  growIndex(cli.home, phone.info.id, files, true);
  const move = await inMode(stage, cli, 'move', 2 * NEW);
  const restore = await inWindow(stage, cli, { restore: count });
  growIndex(cli.home, phone.info.id, files, false);
  return {
    ...move,
    ...(await inMode(stage, cli, 'mirror', NEW)),
    ...(await inMode(stage, cli, 'backup', NEW)),
    ...(await inWindow(stage, cli, { diff: count + NEW, offload: count + 2 * NEW })),
    ...restore,
  };
}

/** 50,000 files against `find`, and then ten times as many against those. `Albums/` holds only the first 50,000. */
export const plan: Benchmark = async (stage) => {
  const count = stage.scaled(50_000);
  const first = (actions: number) =>
    stage.medians(async () => round(stage, await stage.freshAlbumen(), actions), runsFor(actions));
  await bundleProbe();
  await stage.fill(count, tiny);
  const small: Figures = { 'First plan': await first(count) };
  const cli = await stage.freshAlbumen();
  checkOutcome(await cli.json('apply'), 'copied', count);
  small['The plan that follows a backup, once'] = await round(stage, cli, 0);
  for (let index = 0; index < NEW; index++)
    stage.phone.put(`${ALBUM}/NEW_${index}.jpg`, randomBytes(300 + index), LONG_AGO);
  await stage.settle();
  Object.assign(small, await measureAll(stage, cli, count));

  await stage.fill(count * 10, tiny, count);
  const large = await measureAll(stage, cli, count * 10);
  large['First plan'] = await first(count * 10 + NEW);

  const [few, many] = [count, count * 10].map((files) => `${files.toLocaleString('en')} files`);
  return Object.entries(small).flatMap(([name, { seconds, memory, find }]) => {
    const rows: Row[] = [];
    const baseline = '`find -printf` on the phone';
    if (find) rows.push({ work: `${name}: ${few}`, albumen: seconds, baseline, reference: find, unit: 's' });
    if (!large[name]) return rows;
    return rows.concat(
      {
        work: `${name}: ${many}`,
        albumen: large[name].seconds,
        baseline: few,
        reference: seconds,
        unit: 's',
      },
      { work: 'Its peak memory', albumen: large[name].memory, baseline: few, reference: memory, unit: 'MB' },
    );
  });
};
