import { expect, test } from 'vitest';
import { createBridge } from '../../src/main/phone/adb/bridge.ts';
import { describeOnRig, rigForTest } from '../support/on-rig.ts';
import { freePort } from '../support/ports.ts';
import { scratch } from '../support/scratch.ts';
import { adbAnswering } from './adb-stand-in.ts';

const wirelessOn = (port: number) => createBridge({ port, env: { HOME: scratch() } }).wireless;

async function pairingServer(outcome: string) {
  const { port, requests } = await adbAnswering(outcome);
  return { wireless: wirelessOn(port), requests };
}

test('pairing sends the code as typed, less its spaces', async () => {
  const { wireless, requests } = await pairingServer('Successfully paired to 127.0.0.1:37099 [guid=adb-1]');
  await wireless.pair(' 127.0.0.1:37099 ', '012 345');
  expect(requests).toEqual(['host:pair:012345:127.0.0.1:37099']);
});

test('a wrong code is explained', async () => {
  const { wireless } = await pairingServer('Failed: Wrong password or connection was dropped.');
  await expect(wireless.pair('127.0.0.1:37099', '123456')).rejects.toThrow(/not be paired.*Wrong password/);
});

test.each([
  ['127.0.0.1', '123456'],
  ['127.0.0.1:70000', '123456'],
  ['127.0.0.1:37099', '12345'],
])('pairing %s with %s is refused before adb is asked', async (address, code) => {
  const { wireless, requests } = await pairingServer('');
  await expect(wireless.pair(address, code)).rejects.toMatchObject({ code: 'misuse' });
  expect(requests).toEqual([]);
});

test('with no adb, that is the cause given', async () => {
  await expect(wirelessOn(await freePort()).connect(`127.0.0.1:${await freePort()}`)).rejects.toThrow(/adb/);
});

describeOnRig('over the network', () => {
  test('a phone connects, and is the same phone by any address', async () => {
    const rig = await rigForTest();
    const bridge = createBridge({ port: rig.serverPort });
    const ids = async () => (await bridge.connections()).connections.map(({ phoneId }) => phoneId);
    await rig.adb('disconnect', rig.address);
    await expect.poll(ids, { timeout: 30_000 }).toEqual([]);

    await bridge.wireless.connect(rig.address.replace('127.0.0.1', 'localhost'));
    await expect.poll(ids, { timeout: 30_000 }).toEqual([rig.serial]);
    await bridge.wireless.connect(rig.address);
    await expect.poll(ids, { timeout: 30_000 }).toEqual([rig.serial]);
    await expect(bridge.wireless.connect(`127.0.0.1:${await freePort()}`)).rejects.toThrow(
      /No phone could be reached/,
    );
  });
});
