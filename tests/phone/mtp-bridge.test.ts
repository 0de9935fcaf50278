import { randomBytes } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { createMtpBridge } from '../../src/main/phone/mtp/bridge.ts';
import { createStandInBus } from '../support/mtp/stand-in.ts';
import { failsWith, listed, readAll } from './helpers.ts';

function start(options = {}) {
  const usb = createStandInBus();
  const bridge = createMtpBridge({ env: usb.env, poll: 10, ...options });
  onTestFinished(async () => {
    await bridge.close();
    usb.remove();
  });
  return { usb, bridge };
}

test('a watcher sees each state of a device, and only a ready one opens', async () => {
  const { usb, bridge } = start();
  let seen: unknown;
  bridge.watch((devices) => {
    seen = devices;
  });
  const sees = (devices) => expect.poll(() => seen, { timeout: 60_000, interval: 10 }).toEqual(devices);
  await sees([]);
  const device = usb.add({ serial: 'R5CT1', chargingOnly: true });
  const known = { address: 'usb:1-1', name: 'Stand-in Phone', serial: 'R5CT1', phoneId: 'R5CT1' };
  for (const [change, status, words] of [
    [{ chargingOnly: true }, { state: 'charging-only' }, /charging/],
    [{ noPermissions: true }, { state: 'no-permissions' }, /./],
    [{ heldBy: 'gvfsd-mtp' }, { state: 'held', heldBy: 'gvfsd-mtp' }, /gvfsd-mtp/],
    [{ locked: true }, { state: 'locked' }, /lock/i],
  ] as const) {
    device.plug({ chargingOnly: false, ...change });
    await sees([{ ...known, ...status }]);
    await expect(bridge.open(device.address)).rejects.toMatchObject({
      code: 'phone-unavailable',
      message: expect.stringMatching(words),
    });
  }
  device.update({ locked: false });
  await sees([{ ...known, state: 'ready' }]);

  const bytes = randomBytes(3_000_000);
  device.put('DCIM/a.jpg', bytes);
  const phone = await bridge.open('R5CT1');
  onTestFinished(() => phone.close());
  expect(phone.info).toEqual({ id: 'R5CT1', name: 'Stand-in Phone', kind: 'mtp' });
  expect((await readAll(phone, await listed(phone, 'DCIM/a.jpg'))).equals(bytes)).toBe(true);
  device.unplug();
  await sees([]);
  await failsWith(phone.list('DCIM'), 'phone-unavailable');
});
