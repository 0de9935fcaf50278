import { Mutex } from 'async-mutex';
import { AlbumenError } from '../../../shared/errors.ts';
import type { PhoneInfo } from '../../../shared/phone.ts';
import { disconnected, notReady } from '../failures.ts';
import { isJunkSerial } from '../serial.ts';
import { type Attached, type Bus, isUsbError, type Pipe } from './bus.ts';
import { BadAnswer, badAnswer, ROOT } from './codes.ts';
import { type DeviceInfo, parseIds } from './datasets.ts';
import { Session } from './session.ts';
import { type Volume, volumesOf } from './volumes.ts';

export interface MtpDevice {
  address: string;
  name: string;
  /** The USB serial, which is what adb shows. */
  serial: string | null;
  /** Known from the serial, or else once the device answers. */
  phoneId: string | null;
  state: 'ready' | 'connecting' | 'locked' | 'charging-only' | 'held' | 'no-permissions' | 'offline';
  /** The name of the program that holds it, if that can be found. */
  heldBy?: string;
}

/** GetPartialObject64, which Android lists even when it is set to PTP. */
const ANDROID_OPERATION = 0x95c1;
const IDLE_MS = 3000;

/** One attachment of a phone or camera. It is claimed when there is work, and released soon after. */
export class Device {
  readonly attached: Attached;
  readonly #bus: Bus;
  readonly #turn = new Mutex();
  #status: Pick<MtpDevice, 'state' | 'heldBy'>;
  #info: DeviceInfo | undefined;
  #claimed: { pipe: Pipe; session: Session } | undefined;
  #idle: NodeJS.Timeout | undefined;
  #probing: Promise<void> | undefined;
  /** The latest failure of the whole device. */
  #outage: AlbumenError | undefined;

  constructor(bus: Bus, attached: Attached) {
    this.attached = attached;
    this.#bus = bus;
    this.#status = { state: attached.transfers ? 'connecting' : 'charging-only' };
  }

  get summary(): MtpDevice {
    const { address, serial } = this.attached;
    const name = printable(this.#info?.model) || printable(this.attached.name) || 'Phone or camera';
    return { address, name, serial, phoneId: this.#phoneId(), ...this.#status };
  }

  get isAndroid(): boolean {
    return this.#info?.operations.has(ANDROID_OPERATION) ?? false;
  }

  /** Android set to PTP shows only DCIM and Pictures. */
  get hidesFolders(): boolean {
    return this.isAndroid && this.#info?.extensions === '';
  }

  /** Refuses a device that is not ready. */
  identify(): PhoneInfo {
    const { state, phoneId, name } = this.summary;
    if (state === 'offline' && this.#outage) throw this.#outage;
    if (state !== 'ready' || phoneId === null) throw unavailable(this.summary);
    return { id: phoneId, name, kind: 'mtp' };
  }

  /** Finds out the state of a device that is not known to be ready, and lets go of it at once. */
  probe(): Promise<void> {
    if (['ready', 'charging-only'].includes(this.#status.state)) return Promise.resolve();
    this.#probing ??= this.use((session) => this.volumes(session))
      .then(
        () => {},
        (error: unknown) => {
          if (!(error instanceof BadAnswer)) return;
          this.#status = { state: 'offline' };
          this.#outage = unintelligible(error);
        },
      )
      .then(() => this.release())
      .finally(() => {
        this.#probing = undefined;
      });
    return this.#probing;
  }

  /** Runs `work` with the device to itself. */
  async use<Result>(work: (session: Session) => Promise<Result>): Promise<Result> {
    const before = this.#outage;
    return this.#turn.runExclusive(async () => {
      // Otherwise each of the requests that queued behind a silent device would wait out its own timeout.
      if (this.#outage !== before) throw this.#outage;
      clearTimeout(this.#idle);
      try {
        return await work(this.#claimed?.session ?? (await this.#claim()));
      } catch (error) {
        if (this.#claimed && !isUsbError(error)) throw error;
        throw await this.#fail(error);
      } finally {
        this.#idle = setTimeout(() => void this.release(), IDLE_MS).unref();
      }
    });
  }

  /** None while it is locked: a phone then shows no storage, or an empty one. */
  async volumes(session: Session): Promise<Volume[]> {
    let volumes = await volumesOf(session);
    if (this.isAndroid) {
      const own = volumes.find(({ top }) => top === '.');
      const top = own ? parseIds(await session.call('getObjectHandles', own.storage, 0, ROOT)) : [];
      if (top.length === 0) volumes = [];
    }
    this.#status = { state: volumes.length > 0 ? 'ready' : 'locked' };
    return volumes;
  }

  /** After the work that is waiting. */
  release(): Promise<void> {
    return this.#turn.runExclusive(async () => {
      clearTimeout(this.#idle);
      await this.#claimed?.session.close().catch(() => {});
      await this.#letGo();
    });
  }

  async #claim(): Promise<Session> {
    const pipe = await this.#bus.claim(this.attached);
    const session = new Session(pipe);
    try {
      this.#info = await session.open();
    } catch (error) {
      await pipe.release().catch(() => {});
      throw error;
    }
    this.#claimed = { pipe, session };
    return session;
  }

  async #letGo(): Promise<void> {
    const claimed = this.#claimed;
    this.#claimed = undefined;
    await claimed?.pipe.release().catch(() => {});
  }

  async #fail(error: unknown): Promise<AlbumenError> {
    await this.#letGo();
    if (isUsbError(error, 'held'))
      this.#status = { state: 'held', ...(error.heldBy && { heldBy: error.heldBy }) };
    else this.#status = { state: isUsbError(error, 'no-permissions') ? 'no-permissions' : 'offline' };
    if (isUsbError(error)) this.#outage = unavailable(this.summary, error);
    else this.#outage = error instanceof AlbumenError ? error : unintelligible(badAnswer(error));
    return this.#outage;
  }

  /** As `identify` in the ADB adapter has it, where MTP tells the same things. */
  #phoneId(): string | null {
    const [usb, own] = [printable(this.attached.serial), printable(this.#info?.serial)];
    if (!isJunkSerial(usb)) return usb;
    if (!this.#info) return null;
    return isJunkSerial(own) ? `model:${printable(this.#info.model) || this.attached.name}` : `mtp:${own}`;
  }
}

function printable(text: string | null | undefined): string {
  return (text ?? '')
    .toWellFormed()
    .replace(/\p{Cc}/gu, '')
    .trim();
}

function unintelligible({ message }: BadAnswer): AlbumenError {
  const advice = 'Unlock it, plug it in again and choose File transfer on it.';
  return new AlbumenError('phone-unavailable', `The phone or camera cannot be used: ${message}.`, advice);
}

function unavailable({ state, heldBy }: MtpDevice, cause?: unknown): AlbumenError {
  return state === 'ready' || state === 'offline'
    ? disconnected(cause)
    : notReady(state, { kind: 'mtp', heldBy });
}
