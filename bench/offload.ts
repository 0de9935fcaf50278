import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { createRequire } from 'node:module';
import { promisify } from 'node:util';
import { samplePhoto } from '../scripts/samples/photo.ts';
import { packagePath } from '../src/common/package-path.ts';
import { outputOf } from '../tests/support/cli.ts';
import { launchWindow, type Window } from '../tests/window/support/launch.ts';
import { button, heading } from '../tests/window/support/steps.ts';
import type { Benchmark, Row } from './support/benchmark.ts';
import { checkOutcome } from './support/check.ts';
import { time } from './support/measure.ts';
import { ALBUM, ALBUM_ON_PHONE } from './support/stage.ts';
import { type Vitals, watchVitals } from './window-vitals.ts';

const SCENES = 6;
const IDLE_MS = 3000;

/** Frees an album's space from the real window, and watches the window meanwhile. */
export const offload: Benchmark = async (stage) => {
  const count = stage.scaled(300);
  const scenes = await Promise.all(
    Array.from({ length: SCENES }, (_, seed) => samplePhoto({ seed, width: 4000, height: 3000 })),
  );

  const figures = await stage.medians(async () => {
    await stage.fill(count, (index) => Buffer.concat([scenes[index % SCENES], randomBytes(16)]));
    const previews = await previewsAlone(stage.phone.hostPath(ALBUM));
    const hashing = await time(() => outputOf(stage.adb('shell', `sha256sum ${ALBUM_ON_PHONE}/*`)));
    const cli = await stage.freshAlbumen();
    checkOutcome(await cli.json('apply'), 'copied', count);
    const window = await launchWindow(cli.env);
    return { previews, hashing, ...(await freeSpace(window, count).finally(window.close)) };
  });

  const work = `Offload ${count} × 12 MP in the window`;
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
    row(work, figures.seconds, 'making the previews alone', figures.previews, 's'),
    row(work, figures.seconds, '`sha256sum` on the phone alone', figures.hashing, 's'),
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

/** Seconds, on Electron's own Node, where the same build of sharp is chosen as in the window. */
async function previewsAlone(folder: string): Promise<number> {
  const { stdout } = await promisify(execFile)(
    createRequire(import.meta.url)('electron'),
    [packagePath('bench/offload-previews.ts'), folder],
    { env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' } },
  );
  return Number(stdout);
}
