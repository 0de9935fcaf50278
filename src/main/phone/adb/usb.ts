import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';

/** Linux describes what is on USB here. Elsewhere the folder does not exist, and nothing is found. */
export const USB_DEVICES = '/sys/bus/usb/devices';

/** Class, subclass and protocol. */
const ADB_INTERFACE = 'ff/42/01';
const PICTURE_TRANSFER = '06/01/01';

/** Cameras offer picture transfer too, so the maker counts. */
const PHONE_MAKERS = new Map([
  ['04e8', 'Samsung'],
  ['05c6', 'Qualcomm'],
  ['0b05', 'Asus'],
  ['0bb4', 'HTC'],
  ['0e8d', 'MediaTek'],
  ['0fce', 'Sony'],
  ['1004', 'LG'],
  ['12d1', 'Huawei'],
  ['17ef', 'Lenovo'],
  ['18d1', 'Google'],
  ['19d2', 'ZTE'],
  ['22b8', 'Motorola'],
  ['22d9', 'Oppo'],
  ['2717', 'Xiaomi'],
  ['2a70', 'OnePlus'],
  ['2ae5', 'Fairphone'],
  ['2d95', 'Vivo'],
  ['2e04', 'Nokia'],
]);

/** Android phones on USB that offer file transfer but not debugging. */
export async function phonesWithoutDebugging(devices: string): Promise<{ address: string; name: string }[]> {
  const entries = await readdir(devices).catch(() => []);
  const attribute = (entry: string, name: string): Promise<string> =>
    readFile(join(devices, entry, name), 'utf8').then(
      (text) => text.trim(),
      () => '',
    );
  const kindOf = async (entry: string): Promise<string> => {
    if ((await attribute(entry, 'interface')) === 'MTP') return PICTURE_TRANSFER;
    const parts = ['Class', 'SubClass', 'Protocol'].map((part) => attribute(entry, `bInterface${part}`));
    return (await Promise.all(parts)).join('/');
  };

  const phones = [];
  for (const device of entries.filter((entry) => !entry.includes(':'))) {
    const maker = PHONE_MAKERS.get(await attribute(device, 'idVendor'));
    if (!maker) continue;
    const kinds = await Promise.all(entries.filter((entry) => entry.startsWith(`${device}:`)).map(kindOf));
    if (!kinds.includes(PICTURE_TRANSFER) || kinds.includes(ADB_INTERFACE)) continue;
    phones.push({ address: `usb:${device}`, name: (await attribute(device, 'product')) || `${maker} phone` });
  }
  return phones;
}
