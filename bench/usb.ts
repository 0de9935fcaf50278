import { setTimeout } from 'node:timers/promises';
import { layCable } from '../tests/support/cable.ts';
import { outputOf } from '../tests/support/cli.ts';
import type { Benchmark } from './support/benchmark.ts';
import { checkOutcome } from './support/check.ts';
import { time } from './support/measure.ts';
import { photosOfSize } from './support/photos.ts';
import { ALBUM_ON_PHONE } from './support/stage.ts';

const BYTES_PER_SECOND = 35e6;
const SIZE = 3_000_000;
/** An idle link earns no credit beyond what a late timer loses. */
const SLACK_MS = 4;

async function* throttled(chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  let due = 0;
  for await (const chunk of chunks) {
    due = Math.max(due, performance.now() - SLACK_MS) + (chunk.length * 1000) / BYTES_PER_SECOND;
    const wait = due - performance.now();
    if (wait > 0) await setTimeout(wait);
    yield chunk;
  }
}

/** A backup with all that the phone sends to the adb server held to USB 2's real rate. */
export const usb: Benchmark = async (stage) => {
  const count = stage.scaled(400);
  await stage.fill(count, await photosOfSize(SIZE));
  await layCable(stage.phone, throttled);

  const { albumen, pull } = await stage.medians(async () => {
    const cli = await stage.freshAlbumen();
    return {
      pull: await stage.withFolder((folder) =>
        time(() => outputOf(stage.adb('pull', '-a', ALBUM_ON_PHONE, folder))),
      ),
      albumen: await time(async () => checkOutcome(await cli.json('apply'), 'copied', count)),
    };
  });
  const rate = (seconds: number): number => (count * SIZE) / 1e6 / seconds;
  const row = {
    work: `Back up ${count} × 3 MB through a link held to USB 2`,
    albumen: rate(albumen),
    unit: 'MB/s',
  } as const;
  return [
    { ...row, baseline: 'the link’s rate', reference: BYTES_PER_SECOND / 1e6 },
    { ...row, baseline: '`adb pull -a`', reference: rate(pull) },
  ];
};
