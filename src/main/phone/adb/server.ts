import type { Socket } from 'node:net';
import { Client } from '@devicefarmer/adbkit';
import { type Device, joinLists } from './device-list.ts';
import { findAdb } from './find-adb.ts';

const LIST_ATTEMPTS = 3;
const SERVER_TIMEOUT = 10_000;
/** adb itself waits about ten seconds for a phone that does not answer. */
const WIRELESS_TIMEOUT = 30_000;

/** The adb server on this computer. The only code that knows adbkit. */
export class AdbServer {
  readonly #port: number;
  readonly #env: NodeJS.ProcessEnv;

  constructor(port: number, env: NodeJS.ProcessEnv) {
    this.#port = port;
    this.#env = env;
  }

  get hasAdb(): boolean {
    return findAdb(this.#env) !== undefined;
  }

  /** Starts the user's adb, but only if nothing listens on the port. */
  async devices(): Promise<Device[]> {
    const client = this.#client({ bin: findAdb(this.#env) });
    for (let attempt = 1; ; attempt++) {
      const { devices, agree } = joinLists(await client.listDevices(), await client.listDevicesWithPaths());
      if (agree || attempt === LIST_ATTEMPTS) return devices;
    }
  }

  /** Calls back on every change until the server stops or the signal aborts, and then resolves. */
  async track(onChange: () => void, signal: AbortSignal): Promise<void> {
    const tracker = await this.#client({ timeout: 0 }).trackDevices();
    const stop = (): void => void tracker.end();
    if (signal.aborted) stop();
    signal.addEventListener('abort', stop);
    await new Promise((resolve) => tracker.on('changeSet', onChange).on('error', resolve).on('end', resolve));
    signal.removeEventListener('abort', stop);
  }

  async pair(address: string, code: string): Promise<void> {
    await this.#client({ bin: findAdb(this.#env), timeout: WIRELESS_TIMEOUT }).pair(address, code);
  }

  async connect(host: string, port: number): Promise<void> {
    await this.#client({ bin: findAdb(this.#env), timeout: WIRELESS_TIMEOUT }).connect(host, port);
  }

  /** A socket on which the next request goes to the device. */
  async transport(address: string): Promise<Socket> {
    const connection = await this.#client({}).getDevice(address).transport();
    return connection.socket.setTimeout(0);
  }

  /** Works on versions of Android too old for anything else here. */
  async sdkOf(address: string): Promise<number> {
    const properties = await this.#client({}).getDevice(address).getProperties();
    return Number(properties['ro.build.version.sdk']);
  }

  /** adbkit runs `bin` whenever a connection is refused; with an empty one it rejects instead. */
  #client({ bin = '', timeout = SERVER_TIMEOUT }: { bin?: string | undefined; timeout?: number }): Client {
    const client = new Client({ host: '127.0.0.1', port: this.#port, bin, timeout });
    // A socket's error also fails whichever call was using it.
    client.on('error', () => {});
    return client;
  }
}
