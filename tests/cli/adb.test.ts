import { randomBytes } from 'node:crypto';
import { appendFileSync, mkdirSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { DateTime } from 'luxon';
import { expect, test, vi } from 'vitest';
import { PHONE_ADVICE } from '../../src/shared/phone-advice.ts';
import { layHeldCable } from '../support/cable.ts';
import { type Cli, expectRefusal } from '../support/cli.ts';
import { throughWindow } from '../support/command-window.ts';
import { CAMERA, type Files, hashesIn, hashesOf, LONG_AGO } from '../support/files.ts';
import { describeOnRig, rigForTest } from '../support/on-rig.ts';
import type { RigPhone } from '../support/rig.ts';
import { mountDisk, scratch } from '../support/scratch.ts';
import { hasSharedMedia, sharedMedia } from '../support/shared-media.ts';
import { steps, testCli } from './fixtures.ts';

async function linkedPhone(files: Files, given?: RigPhone, env?: NodeJS.ProcessEnv) {
  const phone = given ?? (await rigForTest({ plain: true }));
  for (const [name, bytes] of Object.entries(files)) phone.put(`${CAMERA}/${name}`, bytes, LONG_AGO);
  const cli = await testCli({ env: { ...phone.env, ...env } });
  await cli.text('link', CAMERA);
  return { cli, phone };
}

const randomFiles = (count, size): Files =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`IMG_${index}.jpg`, randomBytes(size)]));

const recorded = async (cli: Cli) =>
  Object.fromEntries((await cli.json('photos')).map((photo) => [photo.name, photo.sha256]));

const browsable = (cli: Cli) => hashesIn(join(cli.library, 'Albums/Camera'));

describeOnRig('on the real adbd', () => {
  test('the phone is listed by its hardware serial, and its absence is explained', async () => {
    const { cli, phone } = await linkedPhone({ 'a.jpg': 'a' });
    expect(await cli.json('phones')).toEqual([
      { id: phone.serial, name: 'Rig Phone', kind: 'adb', address: phone.address, state: 'ready' },
    ]);

    await phone.unplug();
    expect(await cli.run('phones', '--json')).toMatchObject({
      code: 0,
      stdout: '[]\n',
      stderr: expect.stringContaining(PHONE_ADVICE['no-phone'].title),
    });
    expectRefusal(await cli.run('apply'), /phone/i);
  });

  test.skipIf(!hasSharedMedia)(
    "real phones' files are backed up byte for byte, with their capture times",
    async () => {
      const files = Object.fromEntries(sharedMedia.map(({ name, path }) => [name, readFileSync(path)]));
      const { cli } = await linkedPhone(files);
      await cli.text('apply');

      expect(browsable(cli)).toEqual(hashesOf(files));
      const byMtime = DateTime.fromSeconds(LONG_AGO).toFormat("yyyy-MM-dd'T'HH:mm:ss");
      const photos = await cli.json('photos');
      expect(Object.fromEntries(photos.map(({ name, takenAt }) => [name, takenAt]))).toEqual(
        Object.fromEntries(sharedMedia.map(({ name, takenAt }) => [name, takenAt ?? byMtime])),
      );
      expect(steps(await cli.json('plan'))).toEqual([]);
    },
  );

  test.each([
    { what: 'a pulled cable', interrupt: (cable) => cable.pull(), ending: { code: 1 }, state: 'stopped' },
    {
      what: 'kill -9',
      interrupt: (_, child) => child.kill('SIGKILL'),
      ending: { code: null },
      // The window outlives the command, and cancels its run.
      state: throughWindow ? 'cancelled' : 'interrupted',
    },
    {
      what: 'Ctrl-C',
      interrupt: (_, child) => child.kill('SIGINT'),
      ending: { code: 1 },
      state: 'cancelled',
    },
  ])('$what amid 200 files leaves no partial photo, and only the rest is copied next', async (how) => {
    const files = randomFiles(200, 300_000);
    const expected = hashesOf(files);
    // The cable holds the second half back, so the run cannot finish before it is interrupted.
    const phone = await rigForTest({ plain: true });
    const cable = await layHeldCable(phone, 100 * 300_000);
    const { cli } = await linkedPhone(files, phone);

    const { child, ended } = cli.start('apply');
    await cable.held;
    await vi.waitUntil(async () => (await cli.json('photos')).length >= 10, 60_000);
    await how.interrupt(cable, child);
    cable.release();
    expect(await ended).toMatchObject(how.ending);

    if (throughWindow) await vi.waitUntil(async () => (await cli.json('activity'))[0].endedAt, 60_000);
    const done = await recorded(cli);
    const doneCount = Object.keys(done).length;
    expect(doneCount).toBeGreaterThanOrEqual(10);
    expect(doneCount).toBeLessThan(200);
    expect(expected).toMatchObject(done);
    expect(expected).toMatchObject(browsable(cli));

    if (how.state === 'stopped') await cable.plug();
    expect((await cli.json('apply')).outcomes.copied.count).toBe(200 - doneCount);
    expect(await recorded(cli)).toEqual(expected);
    expect(browsable(cli)).toEqual(expected);
    expect(await cli.json('activity')).toMatchObject([{ state: 'finished' }, { state: how.state }]);
    expect(await cli.json('verify')).toMatchObject({ checked: 200, damaged: [] });
  });

  test('awkward names and files are backed up; hidden and growing ones are left, with a reason', async () => {
    const names = ['with spaces', `it's "quoted"`, '$(echo x)`echo y`', '-rf', '🙂', 'Фото', 'a:b?c*', 'CON'];
    const files = { ...Object.fromEntries(names.map((name) => [`${name}.jpg`, name])), 'empty.jpg': '' };
    const { cli, phone } = await linkedPhone({
      ...files,
      '.trashed-1-a.jpg': 'old',
      '.pending-1-b.jpg': 'new',
    });
    const growing = `${CAMERA}/growing.mp4`;
    phone.put(growing, 'start');
    const recording = setInterval(() => appendFileSync(phone.hostPath(growing), 'more'), 1);

    const summary = await cli.text('apply').finally(() => clearInterval(recording));

    expect(await recorded(cli)).toEqual(hashesOf(files));
    for (const name of ['growing.mp4', '.trashed-1-a.jpg', '.pending-1-b.jpg']) {
      expect(summary).toMatch(new RegExp(`${name} +\\w+ \\w+`));
    }
  });

  test('a full library disk stops the run, and what did not fit is not recorded', async (context) => {
    const files = randomFiles(3, 6_000_000);
    const disk = scratch();
    const { remount } = mountDisk(context, disk, 4);
    const { cli } = await linkedPhone(files, undefined, { ALBUMEN_LIBRARY: disk });

    const { code, stdout, stderr } = await cli.run('apply', '--json');
    expect(code).toBe(1);
    expect(stderr).toMatch(/full|space/i);
    expect(JSON.parse(stdout)).toMatchObject({ state: 'stopped', outcomes: { copied: { count: 0 } } });
    expect(await recorded(cli)).toEqual({});

    remount('size=64m');
    await cli.text('apply');
    expect(browsable(cli)).toEqual(hashesOf(files));
  });

  test('an empty mount point where the library was is refused, and left empty', async () => {
    const { cli, phone } = await linkedPhone({ 'a.jpg': 'a' });
    await cli.text('apply');
    phone.put(`${CAMERA}/b.jpg`, 'bb', LONG_AGO);
    const unmounted = join(cli.dir, 'unmounted');
    renameSync(cli.library, unmounted);
    mkdirSync(cli.library);

    expectRefusal(await cli.run('apply'), cli.library);
    expect(readdirSync(cli.library)).toEqual([]);

    renameSync(unmounted, cli.library);
    expect(steps(await cli.json('plan'))).toEqual([`upload ${CAMERA}/b.jpg`]);
  });
});
