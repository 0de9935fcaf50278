import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { type BridgeOptions, createBridge } from '../../src/main/phone/adb/bridge.ts';
import { AdbServer } from '../../src/main/phone/adb/server.ts';
import { choosePhone } from '../../src/main/phone/choose-phone.ts';
import type { Connections } from '../../src/shared/phone.ts';
import { PHONE_ADVICE } from '../../src/shared/phone-advice.ts';
import { writeAt } from '../support/files.ts';
import { describeOnRig, rigForTest } from '../support/on-rig.ts';
import { freePort } from '../support/ports.ts';
import type { RigPhone } from '../support/rig.ts';
import { scratch } from '../support/scratch.ts';
import { adbAnswering } from './adb-stand-in.ts';
import { failsWith } from './helpers.ts';

/** Sees no adb program and no USB devices, unless told of some. */
function bridgeOn(port: number, options: BridgeOptions = {}) {
  const nowhere = scratch();
  const bridge = createBridge({ port, env: { HOME: nowhere }, usbDevices: nowhere, ...options });
  onTestFinished(() => bridge.close());
  return bridge;
}

/** Follows a bridge, and returns a way to wait for its latest report. */
function follow(bridge: ReturnType<typeof bridgeOn>) {
  let latest: Connections | undefined;
  bridge.watch((connections) => {
    latest = connections;
  });
  return (state: string) => vi.waitFor(() => expect(latest?.state).toBe(state), 30_000);
}

/** An adb server that lists these, in both of adb's formats. */
async function serverListing(...devices: [serial: string, state: string, details: string][]) {
  const short = devices.map(([serial, state]) => `${serial}\t${state}\n`);
  const long = devices.map(([serial, state, details]) => `${serial.padEnd(22)} ${state} ${details}\n`);
  return (await adbAnswering({ 'host:devices': short.join(''), 'host:devices-l': long.join('') })).port;
}

async function chosenId(rig: RigPhone, serial: string) {
  vi.stubEnv('ANDROID_ADB_SERVER_PORT', rig.env.ANDROID_ADB_SERVER_PORT);
  onTestFinished(() => void vi.unstubAllEnvs());
  const phone = await choosePhone(undefined, undefined, serial);
  await phone.close();
  return phone.info.id;
}

describe('adb’s list of devices', () => {
  const devicesOn = (port: number) => new AdbServer(port, {}).devices();

  // As adb 34.0.5 printed them in the USB lab.
  test.each([
    ['native', 'LABADB                 device usb:1-1 model:Rig_Phone transport_id:1\n'],
    ['libusb', 'LABADB                 device 1-1 model:Rig_Phone transport_id:1\n'],
  ])('is read from the %s back end', async (_, long) => {
    const { port } = await adbAnswering({ 'host:devices': 'LABADB\tdevice\n', 'host:devices-l': long });
    expect(await devicesOn(port)).toEqual([
      { address: 'LABADB', state: 'device', model: 'Rig Phone', onUsb: true, transportId: '1' },
    ]);
  });

  test('keeps spaces in serials and states', async () => {
    const wireless = 'adb-R58M123-aBcDeF (2)._adb-tls-connect._tcp';
    const denied = 'no permissions (missing udev rules? user is in the plugdev group); see [http://x]';
    const port = await serverListing(
      ['MY  device', 'unauthorized', '1-4.2 transport_id:1'],
      ['MY', 'device', '1-3 transport_id:2'],
      ['R58M999', denied, '2-1 transport_id:3'],
      [wireless, 'device', 'product:a52 model:SM_A525F device:a52 transport_id:4'],
    );
    expect(await devicesOn(port)).toEqual([
      { address: 'MY  device', state: 'unauthorized', onUsb: true, transportId: '1' },
      { address: 'MY', state: 'device', onUsb: true, transportId: '2' },
      { address: 'R58M999', state: denied, onUsb: true, transportId: '3' },
      { address: wireless, state: 'device', model: 'SM A525F', onUsb: false, transportId: '4' },
    ]);
  });

  test('is read again if it changed between its two forms', async () => {
    const short = ['A\tauthorizing\n', 'A\tdevice\n'];
    const { port } = await adbAnswering({
      get 'host:devices'() {
        return short.shift();
      },
      'host:devices-l': 'A device 1-1 transport_id:1\n',
    });
    expect(await devicesOn(port)).toMatchObject([{ address: 'A', state: 'device', onUsb: true }]);
  });
});

describe('a phone that is not ready', () => {
  test.each([
    ['unauthorized', 'unauthorised'],
    ['no permissions (user in plugdev group; are your udev rules wrong?); see [x]', 'no-permissions'],
    ['authorizing', 'connecting'],
    ['offline', 'offline'],
    ['recovery', 'unsupported'],
  ] as const)('which adb calls “%s” is %s, with advice', async (word, state) => {
    const bridge = bridgeOn(await serverListing(['R58M123', word, 'usb:1-2 transport_id:1']));
    expect(await bridge.connections()).toEqual({
      state,
      connections: [{ address: 'R58M123', name: 'Android phone', state, phoneId: null }],
    });
    await expect(bridge.open('R58M123')).rejects.toMatchObject({
      code: 'phone-unavailable',
      advice: PHONE_ADVICE[state].steps.join(' '),
    });
  });

  test.each(['usb:', ''])(
    'is addressed by its port, “%s1-1”, when its serial is shared or missing',
    async (usb) => {
      const port = await serverListing(
        ['SAME', 'offline', `${usb}1-1`],
        ['SAME', 'offline', `${usb}1-2`],
        ['(no serial number)', 'offline', `${usb}1-3`],
      );
      const { connections } = await bridgeOn(port).connections();
      expect(connections.map(({ address }) => address)).toEqual([`${usb}1-1`, `${usb}1-2`, `${usb}1-3`]);
    },
  );

  test('is told of what blocks debugging on a Samsung and on Windows', () => {
    expect(PHONE_ADVICE['debugging-needed'].steps.join(' ')).toMatch(/Auto Blocker.*USB driver/);
    expect(PHONE_ADVICE['debugging-off'].steps.join(' ')).toContain('Auto Blocker');
  });

  test('has debugging off when USB shows it without the adb interface', async () => {
    const usbDevices = scratch();
    const plugIn = (port: string, vendor: string, ...interfaces: string[]) => {
      writeAt(usbDevices, `${port}/idVendor`, `${vendor}\n`);
      for (const [index, kind] of interfaces.entries()) {
        for (const [at, part] of ['Class', 'SubClass', 'Protocol'].entries()) {
          writeAt(usbDevices, `${port}:1.${index}/bInterface${part}`, `${kind.split('/')[at]}\n`);
        }
      }
    };
    const bridge = bridgeOn(await serverListing(), { usbDevices });
    const [samsung, canon] = ['04e8', '04a9'];
    plugIn('1-1', canon, '06/01/01');
    plugIn('1-2', samsung, '08/06/50');
    plugIn('1-3', samsung, '06/01/01', 'ff/42/01');
    expect(await bridge.connections()).toEqual({ state: 'no-phone', connections: [] });
    plugIn('1-4', samsung, '06/01/01');
    expect(await bridge.connections()).toMatchObject({
      state: 'debugging-off',
      connections: [{ name: 'Samsung phone' }],
    });
  });

  test('cannot be seen without adb', async () => {
    expect(await bridgeOn(await freePort()).connections()).toEqual({ state: 'no-adb', connections: [] });
  });

  test('is not looked for on a port that is no port', () => {
    expect(() => createBridge({ env: { ANDROID_ADB_SERVER_PORT: 'adb' } })).toThrow('not a port');
  });
});

describeOnRig('the bridge', () => {
  test('uses a running server without an adb program, and knows a phone by its hardware serial', async () => {
    const rig = await rigForTest();
    expect(await bridgeOn(rig.serverPort).connections()).toEqual({
      state: 'ready',
      connections: [{ address: rig.address, name: 'Rig Phone', state: 'ready', phoneId: rig.serial }],
    });
  });

  test('reports a phone going and coming without waiting to poll', async () => {
    const rig = await rigForTest();
    const until = follow(bridgeOn(rig.serverPort, { poll: 600_000 }));
    await until('ready');
    await rig.unplug();
    await until('no-phone');
    await rig.plug();
    await until('ready');
  });

  test('notices an unlock, and outlasts the server', async () => {
    const rig = await rigForTest({ props: { 'sys.user.0.ce_available': 'false' } });
    const until = follow(bridgeOn(rig.serverPort, { poll: 50 }));
    await until('locked');
    await expect(rig.open()).rejects.toThrow(PHONE_ADVICE.locked.title);
    rig.setProps({ 'sys.user.0.ce_available': 'true' });
    await until('ready');
    await rig.unplug();
    await rig.adb('kill-server');
    await until('no-adb');
    await rig.plug();
    await until('ready');
  });

  test('starts the user’s adb when no server runs', async () => {
    const rig = await rigForTest();
    await rig.adb('kill-server');
    const [rigTools] = rig.env.PATH.split(':');
    expect((await bridgeOn(rig.serverPort, { env: { PATH: rigTools } }).connections()).state).toBe(
      'no-phone',
    );
  });

  test('refuses Android 7', async () => {
    const rig = await rigForTest({ sdk: 25 });
    expect((await bridgeOn(rig.serverPort).connections()).state).toBe('unsupported');
  });

  test('looks further when the serial is empty or junk', async () => {
    const rig = await rigForTest({ props: { 'ro.serialno': '', 'ro.boot.serialno': 'BOOT7' } });
    expect((await rig.open()).info.id).toBe('BOOT7');
    rig.setProps({ 'ro.serialno': '0123456789ABCDEF', 'ro.boot.serialno': 'unknown' });
    expect((await rig.open()).info.id).toBe('model:Rig Phone');
    rig.setTool('settings', 'echo 9f3c51d2');
    const phone = await rig.open();
    expect(phone.info.id).toBe('android-id:9f3c51d2');
    expect(await phone.list('DCIM')).toMatchObject({ complete: true });
  });

  test('takes one phone on two transports as one', async () => {
    const rig = await rigForTest();
    const again = await rigForTest({ beside: rig, props: { 'ro.serialno': rig.serial } });
    expect((await bridgeOn(rig.serverPort).connections()).connections).toHaveLength(1);
    for (const serial of ['', rig.address, again.address])
      expect(await chosenId(rig, serial)).toBe(rig.serial);
  });

  test('chooses between two phones only by ANDROID_SERIAL', async () => {
    const rig = await rigForTest();
    const second = await rigForTest({ beside: rig });
    await failsWith(chosenId(rig, ''), 'misuse');
    await failsWith(chosenId(rig, 'ELSEWHERE'), 'phone-unavailable');
    expect(await chosenId(rig, second.address)).toBe(second.serial);
    expect(await chosenId(rig, rig.serial)).toBe(rig.serial);
    await rig.unplug();
    expect(await chosenId(rig, '')).toBe(second.serial);
  });
});
