import { appendFileSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import type { PlanRequest } from '../../src/shared/plan.ts';
import { testCli } from '../cli/fixtures.ts';
import { CAMERA, hashesOf, LONG_AGO, sha256 } from '../support/files.ts';
import { describeOnRig } from '../support/on-rig.ts';
import { at, offloading, restoring } from './support/computer.ts';
import { albumOn, linkedRig, media, picture, video } from './support/real.ts';
import { liveIn } from './support/world.ts';

// A photo is renamed over, in one step. A video and its poster have two names, and take two.
const FILES = { 'a.jpg': await picture(1), 'v.mp4': await video(2) };
const ORIGINALS = hashesOf(FILES);
const STORAGE_SIZE = 4 << 20;

const SWAPS: { request: PlanRequest; words: string[]; names: string[] }[] = [
  {
    request: { ...offloading(CAMERA), includeRestored: true },
    words: ['offload', CAMERA, '--include-restored'],
    names: ['a.jpg', 'v.mp4.jpg'],
  },
  { request: restoring(CAMERA), words: ['restore', CAMERA], names: ['a.jpg', 'v.mp4'] },
];

/** Each step after the push, as the phone's program that takes it and its arguments, followed by its output. */
const STEPS = [
  { step: 'verifying the push', tool: 'sha256sum', args: '*.tmp*' },
  { step: 'flushing the file', tool: 'dd', args: '*.tmp' },
  { step: 'renaming the photo', tool: 'mv', args: '*.tmp*a.jpg*' },
  { step: 'renaming the video', tool: 'mv', args: '*.tmp*v.mp4*' },
  { step: 'flushing the folder', tool: 'dd', args: '*/Camera' },
  { step: 'removing the old name', tool: 'rm', args: '*v.mp4*' },
  { step: 'telling the gallery', tool: 'content', args: '*scan_file*' },
];

async function stage() {
  const world = await linkedRig(FILES, { storageSize: STORAGE_SIZE });
  const { rig, computer } = world;
  await computer.sync();
  const marks = rig.hostPath('/data/local/tmp');

  /** Runs `script` on the phone in place of a step, until the result is called. */
  function intercept({ tool, args }, script) {
    rig.setTool(
      tool,
      `case "$* $(readlink /proc/$$/fd/1)" in ${args}) : >/data/local/tmp/$$; ${script} ;; esac; /system/bin/${tool} "$@"`,
    );
    return () => {
      rig.setTool(tool, null);
      for (const mark of readdirSync(marks)) rmSync(`${marks}/${mark}`, { recursive: true });
    };
  }

  const reached = () => vi.waitUntil(() => readdirSync(marks).length > 0, 60_000);

  /** Each item is there, and each of its paths holds its original or a sealed preview that pins it. */
  async function expectWhole(when) {
    const found = new Set();
    for (const name of Object.keys(albumOn(rig)).filter((name) => !name.startsWith('.'))) {
      const bytes = readFileSync(rig.hostPath(at(name)));
      const original = name.replace('.mp4.jpg', '.mp4');
      found.add(original);
      if (sha256(bytes) === ORIGINALS[name]) continue;
      expect(await media.readMarking(bytes), when).toMatchObject({
        sealed: true,
        stamp: { hash: ORIGINALS[original] },
      });
      const [{ pins }] = (await computer.photo(original)).versions;
      expect(pins, when).toContainEqual(expect.objectContaining({ previewSha256: sha256(bytes) }));
    }
    expect([...found].sort(), when).toEqual(Object.keys(FILES));
  }

  async function expectSettled({ request, names }, when) {
    await expectWhole(when);
    computer.restart();
    expect(await computer.sync(request), when).toMatchObject({
      state: 'finished',
      outcomes: { failed: { count: 0 } },
    });
    await expectWhole(when);
    const album = albumOn(rig);
    expect(Object.keys(album).sort(), when).toEqual(names);
    for (const [name, file] of Object.entries(album)) {
      expect(file.mtime, when).toBe(LONG_AGO);
      expect(file.sha256 === ORIGINALS[name], when).toBe(request.goal === 'restore');
    }
    expect(await computer.plan(), when).toMatchObject({ actions: [], warnings: [] });
    expect(await liveIn(computer), when).toEqual(ORIGINALS);
    const pinned = { versions: [{ pins: request.goal === 'restore' ? [] : [{}] }] };
    expect(await computer.records(), when).toMatchObject([pinned, pinned]);
  }

  /** Runs both swaps with `mishap` happening halfway through the bytes of the first push, or of `every` one. */
  async function duringPush(mishap, recover, ending, every = false) {
    const place = computer.phone.place.bind(computer.phone);
    for (const swap of SWAPS) {
      let happened: Promise<void> | undefined;
      async function* interrupted(content) {
        const bytes = Buffer.concat(await Array.fromAsync(content));
        yield bytes.subarray(0, bytes.length >> 1);
        if (every || !happened) happened = mishap();
        await happened;
        yield bytes.subarray(bytes.length >> 1);
      }
      const spy = vi.spyOn(computer.phone, 'place');
      spy.mockImplementation((placement) => place({ ...placement, content: interrupted(placement.content) }));
      expect(await computer.sync(swap.request)).toMatchObject(ending);
      spy.mockRestore();
      await recover();
      await expectSettled(swap, `${swap.words[0]}, pushing`);
    }
  }

  /** Runs both swaps at every step, with `mishap` making the run. */
  async function atEachStep(script, mishap) {
    for (const step of STEPS) {
      for (const swap of SWAPS) {
        const release = intercept(step, script);
        await mishap(swap, reached);
        release();
        await expectSettled(swap, `${swap.words[0]}, ${step.step}`);
      }
    }
  }

  return { ...world, duringPush, atEachStep };
}

describeOnRig('every path holds a whole original or preview, and the next run settles,', () => {
  test('when the cable is pulled at each step of a swap', async () => {
    const { rig, computer, duringPush, atEachStep } = await stage();
    await duringPush(rig.unplug, rig.plug, { state: 'stopped' });
    await atEachStep('sleep 1000', async ({ request }, reached) => {
      const run = computer.sync(request);
      await reached();
      await rig.unplug();
      expect(await run).toMatchObject({ state: 'stopped' });
      await rig.plug();
    });
  }, 300_000);

  test('when the app is killed at each step of a swap', async () => {
    const { rig, dir, folder, atEachStep } = await stage();
    const cli = await testCli({ env: { ...rig.env, ALBUMEN_HOME: dir, ALBUMEN_LIBRARY: folder } });
    await cli.text('settings', 'previewEdge', '640');
    // Or the first kill would fall in the test that comes before a first offload.
    await cli.text('doctor');
    await atEachStep('sleep 1000', async ({ words }, reached) => {
      const { child, ended } = cli.start(...words);
      await reached();
      child.kill('SIGKILL');
      expect(await ended).toMatchObject({ signal: 'SIGKILL' });
    });
  }, 300_000);

  test('when the phone’s storage fills up at each step of a swap', async () => {
    const { rig, computer, duringPush, atEachStep } = await stage();
    const filler = rig.hostPath('filler');
    const fill = () => expect(() => appendFileSync(filler, Buffer.alloc(STORAGE_SIZE))).toThrow('ENOSPC');
    const refused = {
      state: 'finished',
      reasons: expect.toSatisfy((all) => /full|space/.test(Object.values(all))),
    };
    await duringPush(
      async () => fill(),
      () => rmSync(filler),
      refused,
      true,
    );

    // The storage really fills. Unlike a phone's, it never refuses a rename or a flush, so one call is made to.
    const refuse = 'echo "No space left on device" >&2; exit 1';
    const script = `cat /dev/zero >/sdcard/filler 2>&-; if mkdir /data/local/tmp/once 2>&-; then ${refuse}; fi`;
    await atEachStep(script, async ({ request }, reached) => {
      expect(await computer.sync(request)).toMatchObject({ state: 'finished' });
      await reached();
      rmSync(filler);
    });
  }, 300_000);
});
