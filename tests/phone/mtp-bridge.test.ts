import { randomBytes } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createMtpBridge } from '../../src/main/phone/mtp/bridge.ts';
import { createStandInBus } from '../support/mtp/stand-in.ts';
import { failsWith, listed, readAll } from './helpers.ts';

async function until(holds: () => unknown) {
  while (!holds()) await setTimeout(10);
}

function start() {
  const usb = createStandInBus();
  const bridge = createMtpBridge({ env: usb.env, poll: 10 });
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

test('a process that is stuck or dies costs one error, and the next call starts another', async () => {
  const { usb, bridge } = start();
  const device = usb.add();
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const phone = await bridge.open(device.address);
  onTestFinished(() => phone.close());

  device.update({ freezes: true });
  const stuck = failsWith(phone.list('DCIM'), 'phone-unavailable');
  await until(device.claimedBy);
  const first = device.claimedBy();
  vi.advanceTimersByTime(31_000);
  await stuck;

  device.update({ freezes: false, pausesAt: 'a.jpg' });
  device.put('DCIM/a.jpg', 'a');
  const again = await bridge.open(device.address);
  onTestFinished(() => again.close());
  const reading = failsWith(readAll(again, await listed(again, 'DCIM/a.jpg')), 'phone-unavailable');
  await until(() => device.fetched().length > 0);
  expect(device.claimedBy()).not.toBe(first);
  process.kill(device.claimedBy(), 'SIGKILL');
  await reading;
});

test('bridges share one process, a phone outlives its bridge, and closing it frees the device', async () => {
  const { usb, bridge } = start();
  const device = usb.add();
  device.put('DCIM/a.jpg', 'a');
  const other = createMtpBridge({ env: usb.env });
  const phones = [await bridge.open(device.address), await other.open(device.address)];
  await Promise.all([bridge.close(), other.close()]);
  const holders = new Set();
  for (const phone of phones) {
    await listed(phone, 'DCIM/a.jpg');
    holders.add(device.claimedBy());
  }
  expect([...holders]).toEqual([expect.any(Number)]);
  for (const phone of phones) await phone.close();
  await until(() => device.claimedBy() === undefined);
  await failsWith(phones[0].list('DCIM'), 'phone-unavailable');
});

test('a bus that cannot be looked at is not an empty one', async () => {
  const bridge = createMtpBridge({ env: { ALBUMEN_USB: 'data:text/javascript,process.exit(1)' } });
  onTestFinished(() => bridge.close());
  await failsWith(bridge.devices(), 'phone-unavailable');
});

test('tests see none of this computer’s devices', async () => {
  expect(process.env.ALBUMEN_USB).toBe('off');
  const bridge = createMtpBridge();
  onTestFinished(() => bridge.close());
  await failsWith(bridge.open('usb:1-1'), 'phone-unavailable');
});
