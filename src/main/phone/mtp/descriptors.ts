import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Attached } from './bus.ts';

export interface UsbInterface {
  number: number;
  /** Class, subclass and protocol, such as `06/01/01`. */
  kind: string;
  name: string;
}

/** Any device on USB. */
export interface Described extends Omit<Attached, 'transfers'> {
  interfaces: UsbInterface[];
}

const PICTURE_TRANSFER = '06/01/01';
const ADB = 'ff/42/01';
/** Audio, keyboards and mice, hubs: the makers of phones put their names on these too. */
const ACCESSORY = /^(01|03|09)\//;
const PHONE_NAME = /android|pixel|galaxy|xperia|redmi|oneplus|fairphone|\bmoto\b/i;

/** Older phones give their MTP interface a class of their own, and only its name tells. */
export function transferInterface({ interfaces }: Pick<Described, 'interfaces'>): UsbInterface | undefined {
  return interfaces.find(
    ({ kind, name }) => kind === PICTURE_TRANSFER || (kind.startsWith('ff/') && name === 'MTP'),
  );
}

/** Nothing for what is neither a phone nor a camera. */
export function attachedOf({ interfaces, ...device }: Described): Attached[] {
  if (transferInterface({ interfaces })) return [{ ...device, transfers: true }];
  const isPhone =
    interfaces.some(({ kind }) => kind === ADB) ||
    (PHONE_NAME.test(device.name) && !interfaces.some(({ kind }) => ACCESSORY.test(kind)));
  return isPhone ? [{ ...device, transfers: false }] : [];
}

/** What Linux knows of each device, which takes no permission and opens none. An attachment is `BUS/NUMBER`. */
export async function describeFromSysfs(root: string): Promise<Described[]> {
  const entries = await readdir(root).catch(() => []);
  const attributes = (entry: string, ...names: string[]): Promise<string[]> =>
    Promise.all(
      names.map((name) =>
        readFile(join(root, entry, name), 'utf8').then(
          (text) => text.trim(),
          () => '',
        ),
      ),
    );
  const interfaceAt = async (entry: string): Promise<UsbInterface> => {
    const parts = ['Number', 'Class', 'SubClass', 'Protocol'].map((part) => `bInterface${part}`);
    const [name = '', number = '', ...kind] = await attributes(entry, 'interface', ...parts);
    return { number: Number.parseInt(number, 16), kind: kind.join('/'), name };
  };
  const deviceAt = async (port: string): Promise<Described> => {
    const [bus = '', number = '', name = '', serial] = await attributes(
      port,
      'busnum',
      'devnum',
      'product',
      'serial',
    );
    return {
      address: `usb:${port}`,
      attachment: `${bus.padStart(3, '0')}/${number.padStart(3, '0')}`,
      name,
      serial: serial || null,
      interfaces: await Promise.all(entries.filter((entry) => entry.startsWith(`${port}:`)).map(interfaceAt)),
    };
  };
  const devices = await Promise.all(entries.filter((entry) => /^\d+-[\d.]+$/.test(entry)).map(deviceAt));
  // One that has just been plugged in has no interfaces yet.
  return devices.filter(({ interfaces }) => interfaces.length > 0);
}
