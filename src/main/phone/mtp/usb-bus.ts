import { AlbumenError } from '../../../shared/errors.ts';
import { type Attached, type Bus, type Pipe, UsbError } from './bus.ts';
import { attachedOf, type Described, describeFromSysfs, transferInterface } from './descriptors.ts';
import { holderOfNode, holderOnMac } from './holder.ts';
import { within } from './within.ts';

/** What is used of a device of the `usb` package. Its types leave out the timeouts. */
interface UsbDevice {
  handle: string;
  bus: string;
  address: number;
  ports: number[];
  productName: string | null;
  serialNumber: string | null;
  configuration: { interfaces: { interfaceNumber: number; alternate: Alternate }[] };
  open(): Promise<void>;
  close(): Promise<void>;
  claimInterface(number: number): Promise<void>;
  releaseInterface(number: number): Promise<void>;
  clearHalt(direction: 'in' | 'out', endpoint: number): Promise<void>;
  nativeTransferIn(endpoint: number, timeout: number, length: number): Promise<Uint8Array | null>;
  nativeTransferOut(endpoint: number, timeout: number, bytes: Uint8Array): Promise<number>;
}

interface Alternate {
  interfaceClass: number;
  interfaceSubclass: number;
  interfaceProtocol: number;
  interfaceName?: string;
  endpoints: { endpointNumber: number; direction: string; type: string; packetSize: number }[];
}

const SYSFS = '/sys/bus/usb/devices';
const IS_LINUX = process.platform === 'linux';
/** For the system's calls that have no timeout of their own. */
const SYSTEM_MS = 10_000;
/** One wait for an event, which releasing the device has to sit out. */
const EVENT_MS = 100;

/** This computer's USB. It never resets a device or sets its configuration, which would cut off adb. */
export function usbBus(): Bus {
  /** Outside Linux a device has to be opened to be described, so that is done once. */
  let described = new Map<string, Described>();

  async function describeAll(): Promise<Described[]> {
    if (IS_LINUX) return describeFromSysfs(SYSFS);
    return (await usbDevices()).flatMap((device) => described.get(device.handle) ?? describe(device));
  }

  return {
    async list() {
      const devices = await describeAll();
      described = new Map(devices.map((device) => [device.attachment, device]));
      return devices.flatMap(attachedOf);
    },
    async claim(attached) {
      const device = (await usbDevices()).find((each) => attachmentOf(each) === attached.attachment);
      const number = transferInterface(described.get(attached.attachment) ?? { interfaces: [] })?.number;
      if (!device || number === undefined) throw new UsbError('gone');
      try {
        await system(device.open());
        return await claimPipe(device, number);
      } catch (cause) {
        await device.close();
        throw await whyNotClaimed(attached, cause);
      }
    },
  };
}

async function usbDevices(): Promise<UsbDevice[]> {
  const { usb } = await import('usb').catch((cause: unknown) => {
    const advice = 'Install Albumen again, with its optional dependencies, or turn on USB debugging.';
    throw new AlbumenError('phone-unavailable', 'The package “usb” cannot be loaded.', advice, { cause });
  });
  return (await usb.getDevices().catch(transferFailed)) as unknown as UsbDevice[];
}

function attachmentOf({ bus, address, handle }: UsbDevice): string {
  return IS_LINUX ? [bus, address].map((part) => String(part).padStart(3, '0')).join('/') : handle;
}

function describe(device: UsbDevice): Described[] {
  try {
    const interfaces = device.configuration.interfaces.map(({ interfaceNumber, alternate }) => ({
      number: interfaceNumber,
      kind: [alternate.interfaceClass, alternate.interfaceSubclass, alternate.interfaceProtocol]
        .map((code) => code.toString(16).padStart(2, '0'))
        .join('/'),
      name: alternate.interfaceName ?? '',
    }));
    const address = `usb:${device.bus}-${device.ports.join('.')}`;
    return [
      {
        address,
        attachment: device.handle,
        name: device.productName ?? '',
        serial: device.serialNumber,
        interfaces,
      },
    ];
  } catch {
    // It is not configured yet, or is the system's own.
    return [];
  }
}

async function claimPipe(device: UsbDevice, number: number): Promise<Pipe> {
  const { alternate } = device.configuration.interfaces.find((each) => each.interfaceNumber === number) ?? {};
  const [input, output, events] = ['bulk in', 'bulk out', 'interrupt in'].map((kind) =>
    alternate?.endpoints.find(
      ({ type, direction, packetSize }) => `${type} ${direction}` === kind && packetSize > 0,
    ),
  );
  if (!input || !output) throw new Error('The interface has no bulk endpoints');
  await system(device.claimInterface(number));

  let claimed = true;
  // Nothing here needs a device's events, but some devices stop answering until theirs are read.
  const discarding = (async () => {
    while (claimed && events) {
      await device
        .nativeTransferIn(events.endpointNumber, EVENT_MS, events.packetSize)
        .catch((error: unknown) => {
          if (kindOf(error) !== 'timeout') throw error;
        });
    }
  })().catch(() => {});

  return {
    packetSize: input.packetSize,
    async read(length, timeout) {
      const bytes = await device
        .nativeTransferIn(input.endpointNumber, timeout, length)
        .catch(transferFailed);
      return bytes ? Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length) : Buffer.alloc(0);
    },
    async write(bytes, timeout) {
      await device.nativeTransferOut(output.endpointNumber, timeout, bytes).catch(transferFailed);
    },
    async clearHalts() {
      await system(device.clearHalt('in', input.endpointNumber)).catch(transferFailed);
      await system(device.clearHalt('out', output.endpointNumber)).catch(transferFailed);
    },
    async release() {
      claimed = false;
      await discarding;
      await device.releaseInterface(number).finally(() => device.close());
    },
  };
}

async function system(call: Promise<void>): Promise<void> {
  if (
    !(await within(
      SYSTEM_MS,
      call.then(() => true),
    ))
  )
    throw new Error('The system did not answer');
}

function transferFailed(cause: unknown): never {
  throw new UsbError(kindOf(cause), { cause });
}

/** `usb` tells its failures apart only in their text. A transfer that times out is "Cancelled". */
function kindOf(error: unknown): UsbError['kind'] {
  if (/Cancelled/.test(String(error))) return 'timeout';
  return /Stall/.test(String(error)) ? 'stall' : 'gone';
}

async function whyNotClaimed({ attachment }: Attached, cause: unknown): Promise<UsbError> {
  if (/permission/i.test(String(cause))) return new UsbError('no-permissions', { cause });
  if (!/busy|exclusive/i.test(String(cause))) return new UsbError('gone', { cause });
  const heldBy = await (IS_LINUX ? holderOfNode(`/dev/bus/usb/${attachment}`) : holderOnMac());
  return new UsbError('held', { cause, heldBy });
}
