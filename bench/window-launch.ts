import { strictEqual } from 'node:assert';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { packagePath } from '../src/common/package-path.ts';
import { openLocalLibrary } from '../src/main/library/local/local-library.ts';
import { add } from '../tests/library/steps.ts';
import { type Cli, outputOf, start } from '../tests/support/cli.ts';
import { electronPath } from '../tests/window/support/launch.ts';
import type { Benchmark } from './support/benchmark.ts';

/** Enough for commits to share their flushes. */
const COMMITS_AT_ONCE = 256;

/** Usable: the window has its settings and lists the phone, so every screen can be reached. */
export const launch: Benchmark = async (stage) => {
  const count = stage.scaled(100_000);
  await stage.fill(1, () => Buffer.from('photo'));
  const cli = await stage.freshAlbumen();
  await fillLibrary(cli.library, count);
  const [{ name }] = await cli.json('phones');

  async function round() {
    const [empty] = await milestones(cli, 'empty', name);
    const [usable, loaded] = await milestones(cli, name);
    strictEqual(loaded.count, count);
    return { empty: empty.seconds, usable: usable.seconds, loaded: loaded.seconds };
  }
  // The first launch of each also makes its caches, which a person pays for once.
  await round();
  const { empty, usable, loaded } = await stage.medians(round);

  const beside = { baseline: 'an empty Electron window', reference: empty, unit: 's' } as const;
  return [
    {
      work: `Launch to a usable window with ${count.toLocaleString('en')} photos`,
      albumen: usable,
      ...beside,
    },
    { work: 'The same, until the whole library is loaded', albumen: loaded, ...beside },
  ];
};

async function fillLibrary(folder: string, count: number): Promise<void> {
  const library = await openLocalLibrary(folder, { expectedId: null });
  const numbers = Array.from({ length: count }, (_, n) => n);
  await pLimit(COMMITS_AT_ONCE).map(
    numbers,
    async (n) => void (await add(library, `photo ${n}`, `IMG_${n}.jpg`)),
  );
  await library.close();
}

/** Timed from before the process starts, with no debugger attached. */
async function milestones(cli: Cli, ...args: string[]): Promise<{ seconds: number; count: number }[]> {
  const env = { ...cli.env, ELECTRON_RUN_AS_NODE: undefined, EMPTY_DATA: join(cli.dir, 'empty') };
  const began = Date.now();
  const output = await outputOf(
    start(electronPath(), ['--no-sandbox', packagePath('bench/window-probe.mjs'), ...args], env),
  );
  return [...output.matchAll(/^(?:usable|loaded) (\d+) ?(\d*)/gm)].map(([, at, count]) => ({
    seconds: (Number(at) - began) / 1000,
    count: Number(count),
  }));
}
