import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { sampleVideo } from '../../scripts/samples/video.ts';
import { supplyElectron } from '../../scripts/setup/electron.mjs';
import { startProcess, startThread } from '../../src/media/workers/channel.ts';
import { Pool } from '../../src/media/workers/pool.ts';
import { outputOf, start } from '../support/cli.ts';
import { converted, onDisk, scratch } from './helpers.ts';

const TIMEOUT_MS = 60_000;

const fixture = (name) => join(import.meta.dirname, 'fixtures', name);

describe.each([
  ['threads', startThread, ['throw', 'exit', 'hoard']],
  ['processes', startProcess, ['throw', 'exit', 'die']],
])('a pool of %s', (_, startWorker, mishaps) => {
  function open(entry = 'unruly-worker.ts') {
    const pool = new Pool({ start: () => startWorker(fixture(entry)), size: 1, timeoutMs: TIMEOUT_MS });
    onTestFinished(() => pool.close());
    return pool;
  }

  test.each(mishaps)('loses only the task that made its worker %s', async (mishap) => {
    const pool = open();
    const answers = await Promise.all([pool.run('echo', 1), pool.run(mishap), pool.run('echo', 2)]);
    expect(answers).toEqual([1, undefined, 2]);
  });

  test('gives up on a task that hangs, and goes on', async () => {
    const pool = open();
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    await pool.run('echo', 1);
    const answers = Promise.all([pool.run('hang'), pool.run('echo', 2)]);
    await new Promise(setImmediate);
    vi.advanceTimersByTime(TIMEOUT_MS);
    expect(await answers).toEqual([undefined, 2]);
  });

  test('reports a worker that cannot start instead of answering for the file', async () => {
    await expect(open('absent.ts').run('echo', 1)).rejects.toThrow('did not start');
  });

  test('rejects running and waiting tasks when it closes', async () => {
    const pool = open();
    await pool.run('echo', 1);
    const outcomes = Promise.allSettled([pool.run('hang'), pool.run('echo', 2)]);
    await new Promise(setImmediate);
    await pool.close();
    expect((await outcomes).map(({ reason }) => reason?.code)).toEqual(['transient', 'transient']);
  });
});

describe('a program that uses the media layer', () => {
  async function run(program, bytes, env = {}) {
    const running = start(program, [fixture('use-and-leave.ts'), onDisk(bytes)], { ...process.env, ...env });
    return { ...JSON.parse(await outputOf(running)), stderr: running.output.stderr };
  }

  test("ends without closing it, and prints none of its parsers' warnings", async () => {
    const unknownCodec = converted(await sampleVideo({ seed: 1 }), '-s 352x288 -c:v h263 -q:v 2', '3gp');
    expect(await run(process.execPath, unknownCodec)).toMatchObject({
      width: 352,
      made: true,
      makesPosters: true,
      stderr: '',
    });
  });

  test("decodes natively inside Electron, and hands none of libvips's objects to the system's GLib", async () => {
    // GLib then aborts on an object that is not its own, where it would otherwise leak it.
    const env = { ELECTRON_RUN_AS_NODE: '1', G_DEBUG: 'fatal-criticals' };
    const result = await run(supplyElectron(), await samplePhoto({ seed: 1 }), env);
    expect(result).toMatchObject({ width: 1600, made: true });
    expect(result.native).not.toBe(false);
  });

  test.skipIf(process.platform === 'darwin')('is told how to get ffmpeg when it is missing', async () => {
    expect(await run(process.execPath, await sampleVideo({ seed: 1 }), { PATH: scratch })).toMatchObject({
      width: 1280,
      makesPosters: false,
      reason: { code: 'install-ffmpeg', command: expect.stringMatching(/install \S*ffmpeg/i) },
    });
  });
});
