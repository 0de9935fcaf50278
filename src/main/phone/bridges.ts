import { AlbumenError, hasCode, misuse } from '../../shared/errors.ts';
import type { Connection, Connections } from '../../shared/phone.ts';
import type { Phone } from '../sync/phone.ts';
import { type Bridge, createBridge } from './adb/bridge.ts';
import { summarise } from './adb/connections.ts';
import type { Wireless } from './adb/wireless.ts';
import { idleState, notReady } from './failures.ts';
import type { MtpBridge, MtpDevice } from './mtp/bridge.ts';

/** Both ways to a phone, of which ADB is preferred. The USB code loads only once MTP is asked. */
export class Bridges {
  readonly #adb: Bridge;
  readonly #createMtp: () => Promise<MtpBridge>;
  #mtp: Promise<MtpBridge> | undefined;

  constructor(adb = createBridge(), createMtp = loadMtp) {
    this.#adb = adb;
    this.#createMtp = createMtp;
  }

  get wireless(): Wireless {
    return this.#adb.wireless;
  }

  async connections(): Promise<Connections> {
    return merged(...(await Promise.all([this.#adb.connections(), this.#devices()])));
  }

  /** The same, but only adb's if it has all of these phones ready. */
  async connectionsOf(phoneIds: string[]): Promise<Connections> {
    const adb = await this.#adb.connections();
    const ready = new Set(adb.connections.filter(isReady).map(({ phoneId }) => phoneId));
    return phoneIds.every((id) => ready.has(id)) ? adb : merged(adb, await this.#devices());
  }

  /** Reports the connections once adb has answered, and again whenever they differ, until it is closed. */
  watch(listener: (connections: Connections) => void): void {
    let adb: Connections | undefined;
    let devices: MtpDevice[] = [];
    this.#adb.watch((now) => {
      adb = now;
      listener(merged(adb, devices));
    });
    void this.#mtpBridge().then((mtp) =>
      mtp.watch((now) => {
        if (now.length + devices.length === 0) return;
        devices = now;
        if (adb) listener(merged(adb, devices));
      }),
    );
  }

  /** The phone is the caller's to close, and outlives the bridges. */
  async open({ address, kind }: Connection): Promise<Phone> {
    return (kind === 'mtp' ? await this.#mtpBridge() : this.#adb).open(address);
  }

  /** The phone with this serial or address, else the only one on adb, else the only one on MTP. */
  async choose(serial?: string): Promise<Phone> {
    if (serial) return this.#adb.open(serial).catch((error: unknown) => this.#openOverMtp(serial, error));
    const adb = await this.#adb.connections();
    const found = adb.state === 'ready' ? adb : merged(adb, await this.#devices());
    if (found.state !== 'ready') throw notReady(found.state, found.connections[0]);
    const ready = found.connections.filter(isReady);
    if (ready[0] && ready.length === 1) return this.open(ready[0]);
    const phones = ready.map(({ name, phoneId }) => `${phoneId} (${name})`);
    throw misuse(
      `More than one phone is connected: ${phones.join(', ')}.`,
      'Set ANDROID_SERIAL to the serial of the one you mean, or unplug the others.',
    );
  }

  async close(): Promise<void> {
    await Promise.all([this.#adb.close(), this.#mtp?.then((mtp) => mtp.close())]);
  }

  async #openOverMtp(serial: string, adbFailure: unknown): Promise<Phone> {
    if (!hasCode(adbFailure, 'phone-unavailable')) throw adbFailure;
    const [adb, devices] = await Promise.all([this.#adb.connections(), this.#devices()]);
    const device = devices.find(({ address, phoneId }) => serial === address || serial === phoneId);
    if (device) {
      const { connections } = merged(adb, [device]);
      const connection = connections.find((each) => each.kind === 'mtp' || isSamePhone(each, device));
      if (connection?.state === 'ready') return this.open(connection);
      if (connection) throw notReady(connection.state, connection);
    }
    const { state, connections } = merged(adb, devices);
    if (connections.length === 0 && state !== 'ready') throw notReady(state);
    if (adb.connections.some(({ state }) => state !== 'debugging-off') || devices.length === 0)
      throw adbFailure;
    const others = devices.map(({ address, phoneId }) => phoneId ?? address).join(', ');
    const advice = `Plug it in, or choose one that is: ${others}.`;
    throw new AlbumenError('phone-unavailable', `The phone ${serial} is not connected.`, advice);
  }

  #mtpBridge(): Promise<MtpBridge> {
    this.#mtp ??= this.#createMtp();
    return this.#mtp;
  }

  async #devices(): Promise<MtpDevice[]> {
    return (await this.#mtpBridge()).devices();
  }
}

async function loadMtp(): Promise<MtpBridge> {
  return (await import('./mtp/bridge.ts')).createMtpBridge();
}

/** One connection for each phone: adb's, unless only MTP is ready. */
export function merged(adb: Connections, devices: MtpDevice[], platform = process.platform): Connections {
  // A phone that adb lacks, and that MTP has found, is better described by MTP.
  const all = new Set(
    adb.connections.filter(({ state }) => state !== 'debugging-off' || devices.length === 0),
  );
  for (const device of devices) {
    const { address, name, state, phoneId, heldBy } = device;
    const twin = [...all].find((each) => each.kind !== 'mtp' && isSamePhone(each, device));
    if (twin && (state !== 'ready' || twin.state === 'ready' || twin.state === 'connecting')) continue;
    if (twin) all.delete(twin);
    all.add({ address, name, state, phoneId, kind: 'mtp', heldBy, debugging: twin?.state });
  }
  if (all.size > 0) return summarise([...all]);
  const idle = idleState(platform);
  const isIdle = adb.state === 'no-phone' || (adb.state === 'no-adb' && idle === 'no-phone');
  return isIdle ? { ...adb, state: idle } : adb;
}

/** Until a phone answers, adb knows only its USB serial. */
function isSamePhone({ address, phoneId }: Connection, device: MtpDevice): boolean {
  return address === device.serial || (phoneId !== null && phoneId === device.phoneId);
}

function isReady({ state }: Connection): boolean {
  return state === 'ready';
}
