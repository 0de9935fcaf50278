import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { expectRefusal } from '../support/cli.ts';
import { CAMERA, hashesIn, hashesOf, LONG_AGO } from '../support/files.ts';
import { createStandInBus } from '../support/mtp/stand-in.ts';
import { scratch } from '../support/scratch.ts';
import { testCli } from './fixtures.ts';

test('a phone is backed up over MTP with no adb installed, and nothing on it can be changed', async () => {
  const usb = createStandInBus();
  onTestFinished(usb.remove);
  const phone = usb.add({ serial: 'A1B2', heldBy: 'gvfsd-mtp' });
  const files = { 'a.jpg': 'a', 'b.mp4': 'bb' };
  for (const [name, bytes] of Object.entries(files)) phone.put(`${CAMERA}/${name}`, bytes, LONG_AGO);
  const noAdb = { PATH: scratch(), HOME: scratch(), ANDROID_HOME: undefined, ANDROID_SDK_ROOT: undefined };
  const cli = await testCli({ env: { ...usb.env, ...noAdb } });

  expectRefusal(await cli.run('link', '--everything'), 'gvfsd-mtp, is using the phone');
  phone.plug({ heldBy: undefined });
  expect(await cli.json('phones')).toMatchObject([
    { id: 'A1B2', kind: 'mtp', address: phone.address, state: 'ready' },
  ]);
  const linked = await cli.run('link', '--everything', '--mode', 'move');
  expect(linked).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('Freeing space needs USB debugging'),
  });

  expect(await cli.json('apply', '--all-phones')).toMatchObject([{ phoneId: 'A1B2', problem: null }]);
  expect(hashesIn(join(cli.library, 'Albums', CAMERA))).toEqual(hashesOf(files));

  phone.forgetRequests();
  expect(await cli.json('plan')).toMatchObject({ actions: [], warnings: [{ kind: 'needs-debugging' }] });
  expect(await cli.json('status')).toMatchObject({ safe: true, advice: [{ kind: 'over-mtp' }] });
  expect(phone.fetched()).toEqual([]);
  expectRefusal(await cli.run('offload', CAMERA), /needs USB debugging.*albumen phones debugging/);
  expect(hashesIn(join(phone.dir, CAMERA))).toEqual(hashesOf(files));
});
