import { ok } from 'node:assert';
import { setTimeout } from 'node:timers/promises';
import { samplePhoto } from '../scripts/samples/photo.ts';
import { launchWindow, type Window } from '../tests/window/support/launch.ts';
import { button } from '../tests/window/support/steps.ts';
import type { Benchmark } from './support/benchmark.ts';
import type { Stage } from './support/stage.ts';
import { type Vitals, watchVitals } from './window-vitals.ts';

const BROWSE_MS = 5000;

/** Scrolls and selects in a large album while it is being backed up. */
export const scroll: Benchmark = async (stage) => {
  const count = stage.scaled(100_000);
  const photo = await samplePhoto({ seed: 1, width: 160, height: 120 });
  const contentOf = (index: number): Buffer => Buffer.concat([photo, Buffer.from(String(index))]);

  await stage.fill(100, contentOf);
  const idle = await stage.medians(() => inWindow(stage, async (window) => figuresOf(await browse(window))));
  await stage.fill(count, contentOf);
  const busy = await stage.medians(() => inWindow(stage, browseWhileApplying));

  const baseline = 'an idle 100-photo album';
  const work = `95th percentile frame time, scrolling and selecting in ${count.toLocaleString('en')} photos while applying`;
  return [
    { work, albumen: busy.frame, baseline, reference: idle.frame, unit: 'ms' },
    {
      work: 'Longest stall of the main process, from the plan on',
      albumen: busy.stall,
      baseline,
      reference: idle.stall,
      unit: 'ms',
    },
  ];
};

const figuresOf = ({ frame, stall }: Vitals) => ({ frame, stall });

async function inWindow<Result>(stage: Stage, work: (window: Window) => Promise<Result>): Promise<Result> {
  const window = await launchWindow((await stage.freshAlbumen()).env);
  window.page.setDefaultTimeout(300_000);
  return work(window).finally(window.close);
}

async function browseWhileApplying(window: Window) {
  const { page, goTo, call } = window;
  const progress = async () => (await call('runs.active'))[0];
  const starting = await watchVitals(window, async () => {
    await goTo('Rig Phone');
    await button(page, 'Review changes').click();
    await button(page, /^Apply/).click();
    await button(page, 'Pause').waitFor();
    while ((await progress())?.done === 0) await setTimeout(100);
  });
  const before = await progress();
  const { frame, stall } = await browse(window);
  const run = await progress();
  ok(run?.bytesDone > before?.bytesDone, 'The backup was not under way throughout. Use a larger scale.');
  console.error(`${run.done} files had been backed up by the end.`);
  return { frame, stall: Math.max(stall, starting.stall) };
}

/** With the real wheel and pointer, turning back now and then so that a short album moves as much as a long one. */
async function browse(window: Window): Promise<Vitals> {
  const { page } = window;
  await window.goTo('Rig Phone');
  await window.goTo('Camera');
  await page.getByRole('option').first().click();
  const { x, y, width, height } = await page.getByRole('listbox').boundingBox();
  const vitals = await watchVitals(window, async () => {
    for (let step = 0, end = Date.now() + BROWSE_MS; Date.now() < end; step++) {
      await page.mouse.move(x + width * 0.3, y + height / 2);
      await page.mouse.wheel(0, step % 30 < 18 ? 120 : -120);
      if (step % 10 < 9) continue;
      await page.keyboard.down('Shift');
      await page.mouse.click(x + width * 0.3, y + height / 2);
      await page.keyboard.up('Shift');
    }
  });
  await page.getByText(/^[\d,]+ selected/).waitFor();
  return vitals;
}
