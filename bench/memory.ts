import { randomBytes } from 'node:crypto';
import { appendFileSync, utimesSync } from 'node:fs';
import prettyBytes from 'pretty-bytes';
import { sampleVideo } from '../scripts/samples/video.ts';
import type { Outcome } from '../src/shared/run.ts';
import { outputOf, type start } from '../tests/support/cli.ts';
import { LONG_AGO } from '../tests/support/files.ts';
import type { Benchmark } from './support/benchmark.ts';
import { checkOutcome } from './support/check.ts';
import { peakMemory } from './support/measure.ts';
import { photosOfSize } from './support/photos.ts';
import { ALBUM, type Stage } from './support/stage.ts';

const VIDEO = `${ALBUM}/VID_000001.mp4`;
const CHUNK = 2 ** 24;

export const memory: Benchmark = async (stage) => {
  const size = stage.scaled(5 * 2 ** 30);
  await writeVideo(stage, size);

  const { pull, backup, offload, restore } = await stage.medians(async () => {
    const cli = await stage.freshAlbumen();
    const peakOfCommand = async (outcome: Outcome, ...args: string[]): Promise<number> => {
      const running = cli.start(...args, '--json');
      const peak = await peakOf(running);
      checkOutcome(JSON.parse(running.output.stdout), outcome, 1);
      return peak;
    };
    await stage.settle();
    return {
      pull: await stage.withFolder((folder) => peakOf(stage.adb('pull', '-a', `/sdcard/${VIDEO}`, folder))),
      backup: await peakOfCommand('copied', 'apply'),
      offload: await peakOfCommand('freed', 'offload', VIDEO),
      restore: await peakOfCommand('copied', 'restore', VIDEO),
    };
  });

  return Object.entries({ 'back up': backup, offload, restore }).map(([verb, albumen]) => ({
    work: `Peak memory to ${verb} a ${prettyBytes(size, { binary: true })} video`,
    albumen,
    baseline: '`adb pull -a`',
    reference: pull,
    unit: 'MB',
  }));
};

/** Whether a backup's memory grows with its number of files. */
export const backupMemory: Benchmark = async (stage) => {
  const photo = await photosOfSize(100_000);
  const [few, many] = [stage.scaled(2000), stage.scaled(20_000)];
  async function peakFor(count: number, from: number): Promise<number> {
    await stage.fill(count, photo, from);
    const figures = await stage.medians(async () => {
      const running = (await stage.freshAlbumen()).start('apply', '--json');
      const peak = await peakOf(running);
      checkOutcome(JSON.parse(running.output.stdout), 'copied', count);
      return { peak };
    });
    return figures.peak;
  }
  const reference = await peakFor(few, 0);
  const albumen = await peakFor(many, few);
  const work = `Peak memory to back up ${many.toLocaleString('en')} × 100 kB`;
  return [{ work, albumen, baseline: `${few.toLocaleString('en')} files`, reference, unit: 'MB' }];
};

function peakOf(running: ReturnType<typeof start>): Promise<number> {
  return peakMemory(Number(running.child.pid), outputOf(running));
}

/** A real clip, then a `free` box of random bytes that brings it to `size`. */
async function writeVideo(stage: Stage, size: number): Promise<void> {
  const clip = await sampleVideo({ seed: 1 });
  const header = Buffer.from('\0\0\0\x01free\0\0\0\0\0\0\0\0', 'latin1');
  header.writeBigUInt64BE(BigInt(size - clip.length), 8);
  stage.phone.put(VIDEO, Buffer.concat([clip, header]));
  const file = stage.phone.hostPath(VIDEO);
  for (let left = size - clip.length - header.length; left > 0; left -= CHUNK) {
    appendFileSync(file, randomBytes(Math.min(left, CHUNK)));
  }
  utimesSync(file, LONG_AGO, LONG_AGO);
}
