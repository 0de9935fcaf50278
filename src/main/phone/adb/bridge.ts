import { isDeepStrictEqual } from 'node:util';
import { AlbumenError, misuse } from '../../../shared/errors.ts';
import type { Connection, Connections, PhoneState } from '../../../shared/phone.ts';
import type { WritablePhone } from '../../sync/phone.ts';
import { notReady } from '../failures.ts';
import { AdbPhone } from './adb-phone.ts';
import { stateOf, summarise } from './connections.ts';
import type { Device } from './device-list.ts';
import { type Identity, identify } from './identity.ts';
import { Link, TICK } from './link.ts';
import { AdbServer } from './server.ts';
import { createShell } from './shell.ts';
import { phonesWithoutDebugging, USB_DEVICES } from './usb.ts';
import { type Wireless, wirelessOf } from './wireless.ts';

export interface Bridge {
  readonly wireless: Wireless;
  connections(): Promise<Connections>;
  /** Reports the connections soon, and again whenever they differ, until the returned function is called. */
  watch(listener: (connections: Connections) => void): () => void;
  /** By a connection's address or a phone's id. The phone is the caller's to close, and outlives the bridge. */
  open(address: string): Promise<WritablePhone>;
  close(): Promise<void>;
}

export interface BridgeOptions {
  /** The adb server's, in place of `ANDROID_ADB_SERVER_PORT`. */
  port?: number;
  /** Names the port, and where to look for adb. */
  env?: NodeJS.ProcessEnv;
  usbDevices?: string;
  /** Milliseconds between checks on a silent phone. */
  tick?: number;
  /** Milliseconds between polls for what adb does not report: an unlock, a phone without debugging. */
  poll?: number;
}

const DEFAULT_PORT = 5037;
const POLL = 2000;
const ANDROID_8 = 26;

export function createBridge(options: BridgeOptions = {}): Bridge {
  return new AdbBridge(options);
}

function portFrom(env: NodeJS.ProcessEnv): number {
  const port = Number(env.ANDROID_ADB_SERVER_PORT || DEFAULT_PORT);
  if (Number.isInteger(port) && port > 0 && port < 65536) return port;
  throw misuse(
    `ANDROID_ADB_SERVER_PORT is “${env.ANDROID_ADB_SERVER_PORT}”, which is not a port.`,
    'Set it to a number from 1 to 65535, or unset it.',
  );
}

interface Examined {
  connection: Connection;
  /** Only when ready. */
  identity?: Identity;
}

class AdbBridge implements Bridge {
  readonly wireless: Wireless;
  readonly #server: AdbServer;
  readonly #options: BridgeOptions;
  readonly #closing = new AbortController();
  /** Ready phones, cached by address and transport until they are unplugged. */
  #ready = new Map<string, Examined>();

  constructor(options: BridgeOptions) {
    const env = options.env ?? process.env;
    this.#server = new AdbServer(options.port ?? portFrom(env), env);
    this.wireless = wirelessOf(this.#server);
    this.#options = options;
  }

  async connections(): Promise<Connections> {
    const devices = await this.#devices();
    if (typeof devices === 'string') return { state: devices, connections: [] };
    const keyOf = (device: Device): string => `${device.address} ${device.transportId} ${device.state}`;
    const ready = new Map<string, Examined>();
    const connections = await Promise.all(
      devices.map(async (device) => {
        const examined = this.#ready.get(keyOf(device)) ?? (await this.#examine(device));
        if (examined.identity) ready.set(keyOf(device), examined);
        return examined.connection;
      }),
    );
    this.#ready = ready;
    return summarise([...connections, ...(await this.#withoutDebugging())]);
  }

  watch(listener: (connections: Connections) => void): () => void {
    const stopping = new AbortController();
    void this.#follow(listener, AbortSignal.any([stopping.signal, this.#closing.signal]));
    return () => stopping.abort();
  }

  async open(address: string): Promise<WritablePhone> {
    const devices = await this.#devices();
    if (typeof devices === 'string') throw notReady(devices);
    const named = devices.filter((device) => device.address === address);
    const examined = await Promise.all((named.length > 0 ? named : devices).map((one) => this.#examine(one)));
    const matches = examined.filter(({ connection }) =>
      [connection.address, connection.phoneId].includes(address),
    );
    for (const { connection, identity } of matches) {
      if (identity) return new AdbPhone(this.#link(connection.address), identity);
    }
    // A phone that cannot be asked for its serial may well be the one meant.
    const candidates =
      matches.length > 0 ? matches : examined.filter(({ connection }) => !connection.phoneId);
    const { state } = summarise([
      ...candidates.map(({ connection }) => connection),
      ...(await this.#withoutDebugging()),
    ]);
    if (state !== 'ready' && (state !== 'no-phone' || devices.length === 0)) throw notReady(state);
    throw new AlbumenError(
      'phone-unavailable',
      `The phone ${address} is not connected.`,
      `Plug it in, or choose one that is: ${devices.map((device) => device.address).join(', ')}.`,
    );
  }

  async close(): Promise<void> {
    this.#closing.abort();
  }

  async #follow(listener: (connections: Connections) => void, signal: AbortSignal): Promise<void> {
    let last: Connections | undefined;
    let tracking = false;
    let change = Promise.withResolvers<void>();
    const wake = (): void => change.resolve();
    const untrack = (): void => {
      tracking = false;
    };
    signal.addEventListener('abort', wake);
    while (!signal.aborted) {
      change = Promise.withResolvers();
      const now = await this.connections();
      if (signal.aborted) return;
      if (!isDeepStrictEqual(now, last)) listener(now);
      last = now;
      // Tracking ends when the adb server stops, and cannot start without one. The next poll tries again.
      if (!tracking) this.#server.track(wake, signal).then(untrack, untrack);
      tracking = true;
      const timer = setTimeout(wake, this.#options.poll ?? POLL);
      await change.promise;
      clearTimeout(timer);
    }
  }

  /** The devices, USB ones first, or why they cannot be listed. */
  async #devices(): Promise<Device[] | 'no-adb' | 'offline'> {
    try {
      return (await this.#server.devices()).toSorted((a, b) => Number(b.onUsb) - Number(a.onUsb));
    } catch {
      this.#ready.clear();
      return this.#server.hasAdb ? 'offline' : 'no-adb';
    }
  }

  async #withoutDebugging(): Promise<Connection[]> {
    const phones = await phonesWithoutDebugging(this.#options.usbDevices ?? USB_DEVICES);
    return phones.map((phone) => ({ ...phone, state: 'debugging-off', phoneId: null }));
  }

  async #examine({ address, model, state }: Device): Promise<Examined> {
    const unidentified = (why: PhoneState): Examined => ({
      connection: { address, name: model ?? 'Android phone', state: why, phoneId: null },
    });
    if (state !== 'device') return unidentified(stateOf(state));
    const link = this.#link(address);
    try {
      const identity = await identify(createShell(link));
      const known = { address, name: identity.info.name, phoneId: identity.info.id };
      if (identity.sdk < ANDROID_8) return { connection: { ...known, state: 'unsupported' } };
      if (identity.locked) return { connection: { ...known, state: 'locked' } };
      return { connection: { ...known, state: 'ready' }, identity };
    } catch {
      // Before Android 7 there is no shell that reports an exit code.
      const sdk = await this.#server.sdkOf(address).catch(() => ANDROID_8);
      return unidentified(sdk < ANDROID_8 ? 'unsupported' : 'offline');
    } finally {
      link.close();
    }
  }

  #link(address: string): Link {
    return new Link(this.#server, address, this.#options.tick ?? TICK);
  }
}
