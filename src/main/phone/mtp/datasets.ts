import { FOLDER_FORMAT, malformed, OVER_4_GB } from './codes.ts';

export interface DeviceInfo {
  /** Empty on a device that speaks only PTP. */
  extensions: string;
  operations: Set<number>;
  maker: string;
  model: string;
  serial: string;
}

export interface StorageInfo {
  removable: boolean;
  capacity: number;
  free: number;
  description: string;
  label: string;
}

export interface ObjectInfo {
  storage: number;
  parent: number;
  name: string;
  isFolder: boolean;
  /** Null when it does not fit in 32 bits. */
  size: number | null;
  mtime: number;
}

const REMOVABLE_ROM = 2;
const REMOVABLE_RAM = 4;
const STRING_TYPE = 0xffff;
const ARRAY_TYPE = 0x4000;
/** By data type: signed and unsigned integers of 8 to 128 bits. */
const WIDTHS = [undefined, 1, 1, 2, 2, 4, 4, 8, 8, 16, 16];

/** Reads a dataset's little-endian fields. No count is believed beyond the bytes that arrived. */
class Fields {
  readonly #bytes: Buffer;
  #at = 0;

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
  }

  get ended(): boolean {
    return this.#at === this.#bytes.length;
  }

  take(length: number): Buffer {
    if (length > this.#bytes.length - this.#at) throw malformed('it ends too soon');
    this.#at += length;
    return this.#bytes.subarray(this.#at - length, this.#at);
  }

  /** Inexact above 2^53. */
  integer(width: number): number {
    return this.take(width).reduceRight((sum, byte) => sum * 256 + byte, 0);
  }

  integers(width: number): number[] {
    const count = this.integer(4);
    const items = this.take(count * width);
    return Array.from({ length: count }, (_, index) => items.readUIntLE(index * width, width));
  }

  text(): string {
    return this.take(2 * this.integer(1))
      .toString('utf16le')
      .replace(/\0+$/, '');
  }
}

/** Storage ids or object handles. */
export function parseIds(bytes: Buffer): number[] {
  return [...new Set(new Fields(bytes).integers(4))];
}

export function parseDeviceInfo(bytes: Buffer): DeviceInfo {
  const fields = new Fields(bytes);
  fields.take(8);
  const extensions = fields.text();
  fields.take(2);
  const operations = new Set(fields.integers(2));
  // Events, device properties, capture formats and playback formats.
  for (let list = 0; list < 4; list++) fields.integers(2);
  const [maker, model, _version] = [fields.text(), fields.text(), fields.text()];
  return { extensions, operations, maker, model, serial: fields.ended ? '' : fields.text() };
}

export function parseStorageInfo(bytes: Buffer): StorageInfo {
  const fields = new Fields(bytes);
  const removable = [REMOVABLE_ROM, REMOVABLE_RAM].includes(fields.integer(2));
  fields.take(4);
  const [capacity, free] = [fields.integer(8), fields.integer(8)];
  fields.take(4);
  return { removable, capacity, free, description: fields.text(), label: fields.ended ? '' : fields.text() };
}

export function parseObjectInfo(bytes: Buffer): ObjectInfo {
  const fields = new Fields(bytes);
  const storage = fields.integer(4);
  const isFolder = fields.integer(2) === FOLDER_FORMAT;
  fields.take(2);
  const size = fields.integer(4);
  // The thumbnail and the picture's dimensions.
  fields.take(26);
  const parent = fields.integer(4);
  fields.take(10);
  const [name, created, modified] = [fields.text(), fields.text(), fields.text()];
  const mtime = parseTime(modified) ?? parseTime(created) ?? 0;
  return { storage, parent, name, isFolder, size: size === OVER_4_GB ? null : size, mtime };
}

export function parseSize(bytes: Buffer): number {
  const size = new Fields(bytes).integer(8);
  if (!Number.isSafeInteger(size)) throw malformed('no file is that large');
  return size;
}

export function parseText(bytes: Buffer): string {
  return new Fields(bytes).text();
}

/** One property's value for each object, from an ObjectPropList. */
export function parsePropertyList(bytes: Buffer, property: number): Map<number, number | string> {
  const fields = new Fields(bytes);
  const values = new Map<number, number | string>();
  for (let left = fields.integer(4); left > 0; left--) {
    const [handle, code, type] = [fields.integer(4), fields.integer(2), fields.integer(2)];
    const width = WIDTHS[type & ~ARRAY_TYPE];
    let value: number | string | undefined;
    if (type === STRING_TYPE) value = fields.text();
    else if (!width) throw malformed('a property has no known type');
    else if (type & ARRAY_TYPE) fields.take(fields.integer(4) * width);
    else value = fields.integer(width);
    if (code === property && value !== undefined) values.set(handle, value);
  }
  return values;
}

const TIME = /^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)(?:\.\d+)?(?:(Z)|([+-]\d\d)(\d\d))?$/;

/** In whole seconds. A time without a zone, which is what Android sends, is taken to be in this computer's. */
export function parseTime(text: string): number | undefined {
  if (!TIME.test(text)) return undefined;
  const time = Date.parse(
    text.replace(TIME, '$1-$2-$3T$4:$5:$6$7$8$9').replace(/([+-]\d\d)(\d\d)$/, '$1:$2'),
  );
  return Number.isNaN(time) ? undefined : time / 1000;
}
