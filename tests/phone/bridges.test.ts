import { expect, test, vi } from 'vitest';
import { Bridges, merged } from '../../src/main/phone/bridges.ts';
import { adviceFor } from '../../src/shared/phone-advice.ts';

const onAdb = (state, phoneId = null, address = 'A1') => ({
  state,
  connections: [{ address, name: 'Pixel', state, phoneId }],
});
const device = (state, serial = 'A1') => ({
  address: 'usb:1-1',
  name: 'Pixel',
  serial,
  phoneId: serial,
  state,
});
const none = (state) => ({ state, connections: [] });

test.each([
  ['ready on both', onAdb('ready', 'A1'), 'ready', ['adb ready']],
  ['on Wi-Fi and on a cable', onAdb('ready', 'A1', '192.168.1.2:5555'), 'ready', ['adb ready']],
  ['about to be ready on adb', onAdb('connecting'), 'ready', ['adb connecting']],
  ['that does not trust adb', onAdb('unauthorised'), 'ready', ['mtp ready']],
  ['ready on neither', onAdb('unauthorised'), 'locked', ['adb unauthorised']],
  ['with debugging off', onAdb('debugging-off', null, 'usb:1-1'), 'held', ['mtp held']],
  ['with no adb installed', none('no-adb'), 'ready', ['mtp ready']],
  ['beside another phone', onAdb('ready', 'B2', 'B2'), 'ready', ['adb ready', 'mtp ready']],
])('a phone %s is listed once', (_, adb, state, expected) => {
  const { connections } = merged(adb, [device(state)], 'linux');
  expect(connections.map(({ kind = 'adb', state }) => `${kind} ${state}`)).toEqual(expected);
});

test('with nothing plugged in, only Windows is told of USB debugging', () => {
  const told = (platform, state) => adviceFor(merged(none(state), [], platform).state).title;
  for (const state of ['no-adb', 'no-phone']) {
    expect(told('win32', state)).toMatch(/needs USB debugging/);
    for (const platform of ['linux', 'darwin']) expect(told(platform, state)).toBe('No phone is connected');
  }
});

test('a phone that is ready on adb is reached with no USB code loaded', async () => {
  const loadMtp = vi.fn(async () => ({ devices: async () => [] }));
  const adb = { connections: async () => onAdb('ready', 'A1'), open: async (address) => address };
  const bridges = new Bridges(adb, loadMtp);
  expect([await bridges.choose(), await bridges.choose('A1')]).toEqual(['A1', 'A1']);
  await bridges.connectionsOf(['A1']);
  expect(loadMtp).not.toHaveBeenCalled();
  await bridges.connectionsOf(['A1', 'B2']);
  expect(loadMtp).toHaveBeenCalledOnce();
});
