import { setImmediate } from 'node:timers/promises';
import { AlbumenError } from '../../../shared/errors.ts';
import type { PhoneFile, PhoneInfo } from '../../../shared/phone.ts';
import type { Algorithm, Listing, ListingScope, WholeListing } from '../../sync/phone.ts';
import { disconnected, notReady } from '../failures.ts';
import type { Bus } from './bus.ts';
import { Device, type MtpDevice } from './device.ts';
import { Files } from './files.ts';
import type { Sink } from './session.ts';
import { within } from './within.ts';

/** What the MTP process offers. `device` is an attachment, so a phone that was plugged in again is another one. */
export interface Host {
  /** Waits up to `patience` milliseconds for devices to say what state they are in. */
  devices(patience: number): Promise<MtpDevice[]>;
  /** By address or by phone id. */
  open(address: string, patience: number): Promise<{ device: string; info: PhoneInfo }>;
  list(device: string, folder: string): Promise<Listing>;
  listAll(device: string, scope: ListingScope): Promise<WholeListing>;
  names(device: string, folder: string): Promise<string[]>;
  /** Hands the bytes to `deliver`, under this number. */
  read(device: string, file: PhoneFile, transfer: number): Promise<void>;
  peek(device: string, path: string, length: number): Promise<Uint8Array | undefined>;
  hash(device: string, path: string, algorithm: Algorithm): Promise<string | undefined>;
  freeSpace(device: string, folder: string): Promise<number>;
  ping(device: string): Promise<void>;
  /** Lets go of every device, once its work is done. */
  release(): Promise<void>;
}

/** What the app offers the MTP process. */
export interface Receiver<Chunk = Uint8Array> {
  /** Resolves once the chunk is taken: false if no more are wanted. */
  deliver(transfer: number, chunk: Chunk): Promise<boolean>;
}

/** Chunks sent and not yet taken, so that the cable does not wait for the library. */
const WINDOW = 8;
/** A reader that pauses in the middle of a file keeps every other request waiting. */
const LONGEST_PAUSE_MS = 120_000;

export function createHost(bus: Bus, receiver: Receiver, longestPause = LONGEST_PAUSE_MS): Host {
  const known = new Map<string, { device: Device; files: Files }>();

  async function survey(patience: number): Promise<Device[]> {
    const attached = await bus.list();
    for (const [attachment, { device }] of known) {
      if (attached.some((each) => each.attachment === attachment)) continue;
      known.delete(attachment);
      void device.release();
    }
    const devices = attached.map((each) => {
      const device = known.get(each.attachment)?.device ?? new Device(bus, each);
      if (!known.has(each.attachment)) known.set(each.attachment, { device, files: new Files(device) });
      return device;
    });
    await within(patience, Promise.all(devices.map((device) => device.probe())));
    return devices;
  }

  function filesOf(device: string): Files {
    const files = known.get(device)?.files;
    if (!files) throw disconnected();
    return files;
  }

  return {
    devices: async (patience) => (await survey(patience)).map(({ summary }) => summary),
    async open(address, patience) {
      const among = (devices: Device[]): Device | undefined =>
        devices.find(({ summary }) => [summary.address, summary.phoneId].includes(address));
      // One that is ready need not wait for another that is silent.
      let device = among(await survey(0));
      if (device?.summary.state !== 'ready') device = among(await survey(patience));
      if (!device) throw notReady('no-phone');
      return { device: device.attached.attachment, info: device.identify() };
    },
    list: async (device, folder) => filesOf(device).list(folder),
    listAll: async (device, scope) => filesOf(device).listAll(scope),
    names: async (device, folder) => filesOf(device).names(folder),
    peek: async (device, path, length) => filesOf(device).peek(path, length),
    hash: async (device, path, algorithm) => filesOf(device).hash(path, algorithm),
    freeSpace: async (device, folder) => filesOf(device).freeSpace(folder),
    ping: async (device) => filesOf(device).ping(),
    async read(device, file, transfer) {
      const untaken: Promise<boolean>[] = [];
      let sent = Promise.resolve();
      const sink: Sink = async (chunk) => {
        // A moment later, so that the next transfer is under way while this chunk is copied to the app.
        sent = setImmediate();
        untaken.push(sent.then(() => receiver.deliver(transfer, chunk)).catch(() => false));
        const oldest = untaken.length > WINDOW ? untaken.shift() : undefined;
        if (!oldest || (await within(longestPause, oldest))) return;
        throw new AlbumenError('transient', `Reading ${file.path} was interrupted.`, 'Try again.');
      };
      await filesOf(device)
        .read(file, sink)
        .finally(() => sent);
    },
    async release() {
      await Promise.all([...known.values()].map(({ device }) => device.release()));
    },
  };
}
