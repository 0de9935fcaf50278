import { strictEqual } from 'node:assert';
import { randomBytes } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { samplePhoto } from '../scripts/samples/photo.ts';
import { ENCODING } from '../src/media/decode/assemble.ts';
import { DEFAULT_SETTINGS } from '../src/shared/settings.ts';
import { type Cli, outputOf, start } from '../tests/support/cli.ts';
import { launchWindow, type Window } from '../tests/window/support/launch.ts';
import { button, heading } from '../tests/window/support/steps.ts';
import type { Benchmark, Row } from './support/benchmark.ts';
import { checkOutcome } from './support/check.ts';
import { time } from './support/measure.ts';
import { ALBUM, type Stage } from './support/stage.ts';
import { type Vitals, watchVitals } from './window-vitals.ts';

const SCENES = 6;
const IDLE_MS = 3000;

/** Frees an album's space by command, and again from the real window, which it watches meanwhile. */
export const offload: Benchmark = async (stage) => {
  const count = stage.scaled(300);
  const scenes = await Promise.all(
    Array.from({ length: SCENES }, (_, seed) => samplePhoto({ seed, width: 4000, height: 3000 })),
  );

  async function backedUp(): Promise<Cli> {
    await stage.fill(count, (index) => Buffer.concat([scenes[index % SCENES], randomBytes(16)]));
    const cli = await stage.freshAlbumen();
    checkOutcome(await cli.json('apply'), 'copied', count);
    return cli;
  }

  const figures = await stage.medians(async () => {
    const command = await freeSpaceByCommand(await backedUp(), count);
    const cli = await backedUp();
    const pictures = await smallPicturesAlone(stage);
    const window = await launchWindow(cli.env);
    return { command, pictures, ...(await freeSpace(window, count).finally(window.close)) };
  });

  const work = `Offload ${count} × 12 MP`;
  const baseline = '`vipsthumbnail` on every core';
  const row = (
    work: string,
    albumen: number,
    baseline: string,
    reference: number,
    unit: Row['unit'],
  ): Row => ({
    work,
    albumen,
    baseline,
    reference,
    unit,
  });
  return [
    row(`${work} by command`, figures.command, baseline, figures.pictures, 's'),
    row(`${work} in the window`, figures.seconds, baseline, figures.pictures, 's'),
    row(
      'Peak memory of all its processes, last third',
      figures.lateMemory,
      'first third',
      figures.earlyMemory,
      'MB',
    ),
    row('Longest stall of the main process meanwhile', figures.stall, 'idle', figures.idleStall, 'ms'),
    row('95th percentile frame time meanwhile', figures.frame, 'idle', figures.idleFrame, 'ms'),
  ];
};

async function freeSpace(window: Window, count: number) {
  const { page } = window;
  await window.goTo('Rig Phone');
  await button(page, 'Free up space').click({ timeout: 0 });
  const apply = button(page, /^Apply/);
  await apply.waitFor({ timeout: 0 });
  await page.waitForFunction(() => [...document.images].every((image) => image.complete));
  const idle = await watchVitals(window, () => page.waitForTimeout(IDLE_MS));

  let busy: Vitals;
  const seconds = await time(async () => {
    busy = await watchVitals(window, async () => {
      await apply.click();
      await heading(page, /^(All done|Done, .*|Stopped early)$/).waitFor({ timeout: 0 });
    });
  });
  checkOutcome((await window.call('runs.list', { offset: 0, limit: 1 })).items[0], 'freed', count);

  const third = Math.ceil(busy.memory.length / 3);
  const tenths = Array.from({ length: 10 }, (_, n) => busy.memory[Math.floor((n * busy.memory.length) / 10)]);
  console.error(`Memory at each tenth of the run, in MB: ${tenths.map(Math.round).join(', ')}`);
  return {
    seconds,
    earlyMemory: Math.max(...busy.memory.slice(0, third)),
    lateMemory: Math.max(...busy.memory.slice(-third)),
    stall: busy.stall,
    frame: busy.frame,
    idleStall: idle.stall,
    idleFrame: idle.frame,
  };
}

/** Seconds to make pictures of the previews' size and quality, with a process for each core. */
function smallPicturesAlone(stage: Stage): Promise<number> {
  const album = stage.phone.hostPath(ALBUM);
  const paths = readdirSync(album).map((name) => join(album, name));
  const shares = Map.groupBy(paths, (_, index) => index % availableParallelism());
  const env = { ...process.env, VIPS_CONCURRENCY: '1' };
  return stage.withFolder(async (folder) => {
    const output = `${folder}/%s.jpg[Q=${ENCODING.quality},optimize_coding]`;
    const args = ['--size', String(DEFAULT_SETTINGS.previewEdge), '-o', output];
    const make = (share: string[]) => outputOf(start('vipsthumbnail', [...args, ...share], env));
    const seconds = await time(() => Promise.all(shares.values().map(make)));
    strictEqual(readdirSync(folder).length, paths.length);
    return seconds;
  });
}

/** Seconds, from start to exit. */
function freeSpaceByCommand(cli: Cli, count: number): Promise<number> {
  return time(async () => checkOutcome(await cli.json('offload', ALBUM), 'freed', count));
}
