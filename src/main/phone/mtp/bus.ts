/** A phone or camera on USB, as the system describes it before it is opened. */
export interface Attached {
  /** Its port, such as `usb:1-2`. */
  address: string;
  /** Differs each time that something is plugged into the port. */
  attachment: string;
  name: string;
  serial: string | null;
  /** False for a phone that has no MTP or PTP interface. */
  transfers: boolean;
}

/** The two bulk endpoints of a claimed interface. Timeouts are in milliseconds. */
export interface Pipe {
  readonly packetSize: number;
  /** One transfer, which ends at a short packet or at `length`, a multiple of the packet size. */
  read(length: number, timeout: number): Promise<Buffer>;
  write(bytes: Buffer, timeout: number): Promise<void>;
  clearHalts(): Promise<void>;
  release(): Promise<void>;
}

export interface Bus {
  list(): Promise<Attached[]>;
  /** Claims the MTP or PTP interface alone. */
  claim(device: Attached): Promise<Pipe>;
}

/** What a bus or a pipe rejects with when a device cannot be reached. */
export class UsbError extends Error {
  readonly kind: 'gone' | 'timeout' | 'stall' | 'held' | 'no-permissions';
  readonly heldBy: string | undefined;

  constructor(kind: UsbError['kind'], options: ErrorOptions & { heldBy?: string } = {}) {
    super(`USB: ${kind}`, options);
    this.name = 'UsbError';
    this.kind = kind;
    this.heldBy = options.heldBy;
  }
}

/** By name, since a bus that `ALBUMEN_USB` names has its own copy of the class. */
export function isUsbError(error: unknown, ...kinds: UsbError['kind'][]): error is UsbError {
  if (!(error instanceof Error) || error.name !== 'UsbError') return false;
  return kinds.length === 0 || kinds.includes((error as UsbError).kind);
}
