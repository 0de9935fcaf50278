// The device's side of MTP, down to its packets, for folders on this computer. It shares no code with the client.
import { closeSync, lstatSync, openSync, readdirSync, readSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type Pipe, UsbError } from '../../../src/main/phone/mtp/bus.ts';

export interface Storage {
  dir: string;
  removable?: boolean;
  description?: string;
  label?: string;
  capacity?: number;
}

export interface Behaviour {
  storages: Storage[];
  /** `camera` speaks only PTP, with no partial reads. `android-ptp` is a phone that is set to PTP. */
  kind?: 'android' | 'android-ptp' | 'camera';
  maker?: string;
  model?: string;
  mtpSerial?: string;
  /** It shows no storage. */
  locked?: boolean;
  /** Files whose names end so are listed and sent with `TRANSCODED` after their own bytes. */
  transcodes?: string;
  /** Sends a container's header as a transfer of its own. */
  splitsHeader?: boolean;
  /** Sends no empty packet after a container that fills its last one. */
  omitsEmptyPacket?: boolean;
  /** Gives a size over 4 GB as its lower 32 bits. */
  wrapsSizes?: boolean;
}

export interface Request {
  code: number;
  parameters: number[];
  transaction: number;
  /** Of the object that the first parameter names. */
  name?: string;
}

export const TRANSCODED = Buffer.from('\0\0\0\x12freetranscoded');
export const GET_OBJECT = 0x1009;
export const GET_PARTIAL_OBJECT = 0x101b;

const PACKET = 512;
const BLOCK = 1 << 20;
const ALL = 0xffffffff;
const OK = 0x2001;
const PTP = [0x1001, 0x1002, 0x1003, 0x1004, 0x1005, 0x1007, 0x1008, GET_OBJECT, 0x100b, 0x100c, 0x100d];
const ANDROID = [...PTP, GET_PARTIAL_OBJECT, 0x9803, 0x9804, 0x9805, 0x95c1];

export function integer(width: number, value: number) {
  const bytes = Buffer.alloc(8);
  bytes.writeBigUInt64LE(BigInt(value));
  return bytes.subarray(0, width);
}
export const text = (value: string) =>
  value ? Buffer.concat([integer(1, value.length + 1), Buffer.from(`${value}\0`, 'utf16le')]) : integer(1, 0);
export const array = (width: number, values: number[]) =>
  Buffer.concat([integer(4, values.length), ...values.map((value) => integer(width, value))]);
export const header = (length: number, type: number, code: number, transaction: number) =>
  Buffer.concat([
    integer(4, Math.min(12 + length, ALL)),
    integer(2, type),
    integer(2, code),
    integer(4, transaction),
  ]);

/** In local time with no zone, as Android has it. */
function time(date: Date) {
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return text(local.toISOString().slice(0, 19).replace(/[-:]/g, ''));
}

type Content = { length: number; blocks: Iterable<Buffer> };
/** A dataset, a file's bytes, or a bare response code. */
type Answer = Buffer | Content | number;
/** Marks where a transfer ends in a short or empty packet. */
export const END = Buffer.alloc(0);

export class Responder implements Pipe {
  readonly packetSize = PACKET;
  /** Sees each request, and may answer in place of the responder. */
  onRequest?: (request: Request, answer: Answer) => Answer | undefined;
  /** May change what goes on the wire for a request. */
  onWire?: (request: Request, blocks: Iterable<Buffer>) => Iterable<Buffer>;
  lastRequest: Request;
  readonly #behaviour: () => Behaviour;
  #paths: string[] = [];
  #handles = new Map<string, number>();
  #inSession = false;
  #sending: Iterator<Buffer> | undefined;
  #rest: Buffer | undefined;

  constructor(behaviour: () => Behaviour) {
    this.#behaviour = behaviour;
  }

  async write(command: Buffer) {
    // A device that is still sending takes no command.
    if (this.#peek()) throw new UsbError('timeout');
    const parameters = Array.from({ length: (command.length - 12) / 4 }, (_, i) =>
      command.readUInt32LE(12 + 4 * i),
    );
    const path = this.#paths[parameters[0] - 1];
    const [code, transaction] = [command.readUInt16LE(6), command.readUInt32LE(8)];
    const request = { code, parameters, transaction, name: path && basename(path) };
    this.lastRequest = request;
    const answer = this.#answer(request);
    const blocks = this.#blocks(request, this.onRequest?.(request, answer) ?? answer);
    this.#sending = (this.onWire?.(request, blocks) ?? blocks)[Symbol.iterator]();
  }

  async read(length: number) {
    if (length % PACKET !== 0) throw new Error(`A read of ${length} bytes could overflow.`);
    const parts = [];
    for (let room = length; room > 0; ) {
      const block = this.#peek();
      if (!block) throw new UsbError('timeout');
      this.#rest = block.length > room ? block.subarray(room) : undefined;
      if (block.length === 0) break;
      parts.push(block.subarray(0, room));
      room -= parts.at(-1).length;
    }
    return parts.length === 1 ? parts[0] : Buffer.concat(parts);
  }

  async clearHalts() {}
  async release() {}

  #peek() {
    this.#rest ??= this.#sending?.next().value;
    return this.#rest;
  }

  *#blocks({ code, transaction }: Request, answer: Answer) {
    if (typeof answer !== 'number') {
      const { splitsHeader, omitsEmptyPacket, wrapsSizes } = this.#behaviour();
      yield header(wrapsSizes ? answer.length % 2 ** 32 : answer.length, 2, code, transaction);
      if (splitsHeader) yield END;
      for (const block of Buffer.isBuffer(answer) ? [answer] : answer.blocks)
        if (block.length > 0) yield block;
      if (!omitsEmptyPacket || (answer.length + (splitsHeader ? 0 : 12)) % PACKET !== 0) yield END;
    }
    yield header(0, 3, typeof answer === 'number' ? answer : OK, transaction);
    yield END;
  }

  #answer({ code, parameters: [first, second, third] }: Request): Answer {
    const {
      kind = 'android',
      model = 'Stand-in Phone',
      mtpSerial = '',
      locked,
      ...behaviour
    } = this.#behaviour();
    const operations = kind === 'camera' ? PTP : ANDROID;
    if (!operations.includes(code)) return 0x2005;
    if (code === 0x1002) {
      if (this.#inSession) return 0x201e;
      this.#inSession = true;
      // Handles hold for one session.
      this.#paths = [];
      this.#handles.clear();
      return OK;
    }
    if (!this.#inSession) return 0x2003;
    const storages = locked ? [] : behaviour.storages;
    const idOf = (index: number) => ((index + 1) << 16) + 1;
    const storage = storages.find((_, index) => idOf(index) === first);
    switch (code) {
      case 0x1003:
        this.#inSession = false;
        return OK;
      case 0x1001:
        return Buffer.concat([
          integer(2, 100),
          integer(4, kind === 'android' ? 6 : 0),
          integer(2, 100),
          text(kind === 'android' ? 'microsoft.com: 1.0; android.com: 1.0;' : ''),
          integer(2, 0),
          ...[operations, [0x4002], [], [], [0x3001, 0x3801]].map((list) => array(2, list)),
          ...[behaviour.maker ?? 'Albumen', model, '1.0', mtpSerial].map(text),
        ]);
      case 0x1004:
        return array(
          4,
          storages.map((_, index) => idOf(index)),
        );
      case 0x1005:
        if (!storage) return 0x2008;
        return Buffer.concat([
          ...[storage.removable ? 4 : 3, 2, 0].map((value) => integer(2, value)),
          ...[storage.capacity ?? 64e9, 32e9].map((value) => integer(8, value)),
          integer(4, ALL),
          ...[storage.description ?? 'Storage', storage.label ?? ''].map(text),
        ]);
      case 0x1007: {
        if (!storage) return 0x2008;
        const children = this.#children(third === ALL ? storage.dir : this.#paths[third - 1]);
        const hidden = (handle: number) =>
          kind === 'android-ptp' && third === ALL && !/\/(DCIM|Pictures)$/.test(this.#paths[handle - 1]);
        return children
          ? array(
              4,
              children.filter((handle) => !hidden(handle)),
            )
          : 0x2009;
      }
    }

    const path = this.#paths[first - 1];
    const index = storages.findIndex(({ dir }) => path?.startsWith(`${dir}/`));
    const object = index >= 0 && this.#describe(path);
    if (!object) return 0x2009;
    switch (code) {
      case 0x1008:
        return Buffer.concat([
          integer(4, idOf(index)),
          object.properties[0xdc02].value,
          integer(2, 0),
          integer(4, behaviour.wrapsSizes ? object.size : Math.min(object.size, ALL)),
          Buffer.alloc(26),
          integer(4, this.#handles.get(dirname(path)) ?? 0),
          Buffer.alloc(10),
          object.properties[0xdc07].value,
          text(''),
          object.properties[0xdc09].value,
          text(''),
        ]);
      case GET_OBJECT:
        return { length: object.size, blocks: blocksOf(path, 0, object.size, object.tail) };
      case GET_PARTIAL_OBJECT: {
        const length = Math.min(third, object.size - second);
        return { length, blocks: blocksOf(path, second, length, object.tail) };
      }
      case 0x9803:
        return object.properties[second]?.value ?? 0xa80a;
      case 0x9805: {
        const rows = [first, ...(this.#children(path) ?? [])].flatMap((handle) => {
          const property = this.#describe(this.#paths[handle - 1])?.properties[third];
          if (!property) return [];
          return Buffer.concat([
            integer(4, handle),
            integer(2, third),
            integer(2, property.type),
            property.value,
          ]);
        });
        return Buffer.concat([integer(4, rows.length), ...rows]);
      }
      default:
        return 0x200f;
    }
  }

  #children(dir: string | undefined) {
    if (!dir || !lstatSync(dir, { throwIfNoEntry: false })?.isDirectory()) return undefined;
    return readdirSync(dir).map((name) => {
      const path = join(dir, name);
      if (!this.#handles.has(path)) this.#handles.set(path, this.#paths.push(path));
      return this.#handles.get(path) as number;
    });
  }

  #describe(path: string) {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats) return undefined;
    const { transcodes } = this.#behaviour();
    const tail = transcodes && path.endsWith(transcodes) ? TRANSCODED : END;
    const size = stats.isDirectory() ? 0 : stats.size + tail.length;
    const properties = {
      56322: { type: 4, value: integer(2, stats.isDirectory() ? 0x3001 : 0x3000) },
      56324: { type: 8, value: integer(8, size) },
      56327: { type: 0xffff, value: text(basename(path)) },
      56329: { type: 0xffff, value: time(stats.mtime) },
    };
    return { size, tail, properties };
  }
}

function* blocksOf(path: string, start: number, length: number, tail: Buffer) {
  const file = openSync(path, 'r');
  try {
    for (let sent = 0; sent < length; ) {
      const block = Buffer.allocUnsafe(Math.min(BLOCK, length - sent));
      const count = readSync(file, block, 0, block.length, start + sent);
      if (count === 0) return yield tail.subarray(0, length - sent);
      sent += count;
      yield block.subarray(0, count);
    }
  } finally {
    closeSync(file);
  }
}
