import { setTimeout } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Phone } from '../../sync/phone.ts';
import { notReady } from '../failures.ts';
import type { MtpDevice } from './device.ts';
import { MtpPhone } from './mtp-phone.ts';
import { linkToProcess } from './process.ts';

export type { MtpDevice };

export interface MtpBridge {
  /** Reports the devices soon, and again whenever they differ, until the bridge is closed. */
  watch(listener: (devices: MtpDevice[]) => void): void;
  /** None on Windows, where a device's driver would have to be replaced. Rejects if USB cannot be looked at. */
  devices(): Promise<MtpDevice[]>;
  /** By a device's address or a phone's id. The phone is the caller's to close, and outlives the bridge. */
  open(address: string): Promise<Phone>;
  close(): Promise<void>;
}

export interface MtpBridgeOptions {
  /** Its `ALBUMEN_USB` is `off`, or the URL of a module whose `bus` stands in for this computer's. */
  env?: NodeJS.ProcessEnv;
  /** Milliseconds between looks at the bus. */
  poll?: number;
}

const POLL = 1500;
/** How long a device may take to answer before it is reported as connecting. */
const PATIENCE = { watching: 500, asking: 15_000 };

export function createMtpBridge({ env = process.env, poll = POLL }: MtpBridgeOptions = {}): MtpBridge {
  const bus = env.ALBUMEN_USB || undefined;
  const isOff = bus === 'off' || (!bus && process.platform === 'win32');
  const link = linkToProcess(bus);
  const closing = new AbortController();
  const { signal } = closing;

  const devices = async (patience: number): Promise<MtpDevice[]> =>
    isOff ? [] : link.call((host) => host.devices(patience));

  async function follow(listener: (devices: MtpDevice[]) => void): Promise<void> {
    let last: MtpDevice[] | undefined;
    do {
      const now = await devices(PATIENCE.watching).catch(() =>
        (last ?? []).map((device): MtpDevice => ({ ...device, state: 'offline' })),
      );
      if (signal.aborted) return;
      if (!isDeepStrictEqual(now, last)) listener(now);
      last = now;
    } while (!isOff && (await setTimeout(poll, true, { signal }).catch(() => false)));
  }

  return {
    watch: (listener) => void follow(listener),
    devices: () => devices(PATIENCE.asking),
    async open(address) {
      if (isOff) throw notReady('no-phone');
      const opened = await link.call((host) => host.open(address, PATIENCE.asking));
      return new MtpPhone(linkToProcess(bus), opened);
    },
    close() {
      closing.abort();
      return link.close();
    },
  };
}
