import type { Window } from '../tests/window/support/launch.ts';

export interface Vitals {
  /** Megabytes resident in all of Electron's processes, four times a second. Shared pages count in each. */
  memory: number[];
  /** The longest that the main process kept a timer waiting, in milliseconds. */
  stall: number;
  /** The 95th percentile of the time between frames, in milliseconds. */
  frame: number;
}

export async function watchVitals({ electron, page }: Window, work: () => Promise<unknown>): Promise<Vitals> {
  const main = await electron.evaluateHandle(({ app }) => {
    const memory: number[] = [];
    const delay = process.getBuiltinModule('node:perf_hooks').monitorEventLoopDelay({ resolution: 1 });
    delay.enable();
    const timer = setInterval(() => {
      memory.push(
        app.getAppMetrics().reduce((sum, each) => sum + (each.memory.workingSetSize * 1024) / 1e6, 0),
      );
    }, 250);
    return { memory, delay, timer };
  });
  const frames = await page.evaluateHandle(() => {
    const watch = { times: [] as number[], on: true };
    const next = (time: number): void => {
      watch.times.push(time);
      if (watch.on) requestAnimationFrame(next);
    };
    requestAnimationFrame(next);
    return watch;
  });

  await work();

  const times = await frames.evaluate((watch) => Object.assign(watch, { on: false }).times);
  const gaps = times
    .slice(1)
    .map((time, index) => time - times[index])
    .sort((a, b) => a - b);
  const measured = await main.evaluate(({ memory, delay, timer }) => {
    clearInterval(timer);
    delay.disable();
    return { memory, stall: delay.max / 1e6 };
  });
  return { ...measured, frame: gaps[Math.floor(gaps.length * 0.95)] };
}
