import { isUtf8 } from 'node:buffer';
import type { PhoneFile } from '../../../shared/phone.ts';
import { disconnected } from '../failures.ts';
import type { Wire } from './wire.ts';

// Sync messages are four letters and a little-endian number, usually a length: adb's SYNC.TXT.
const MAX_DATA = 64 * 1024;
const STAT_LENGTH = 72;
const FILE_MODE = 0o100664;

/** adbd's refusal of one file, in its own words. It hangs up afterwards. */
export class Refusal extends Error {}

export interface Stat extends Omit<PhoneFile, 'path'> {
  mode: number;
}

/** A name in a folder. */
export interface Entry {
  name: string;
  /** False when the name is not UTF-8, and `name` only resembles it. */
  isText: boolean;
  stat: Stat | undefined;
}

function header(id: string, value: number): Buffer {
  const bytes = Buffer.alloc(8, id);
  bytes.writeUInt32LE(value, 4);
  return bytes;
}

function request(id: string, path: string): Buffer[] {
  const bytes = Buffer.from(path);
  return [header(id, bytes.length), bytes];
}

function unexpected(id: string): Error {
  return disconnected(new Error(`Unexpected sync message ${JSON.stringify(id)}`));
}

async function readHeader(
  wire: Wire,
  ...expected: string[]
): Promise<{ id: string; value: number; bytes: Buffer }> {
  const bytes = await wire.read(8);
  const id = bytes.toString('latin1', 0, 4);
  const value = bytes.readUInt32LE(4);
  if (id === 'FAIL') throw new Refusal((await wire.read(value)).toString());
  if (!expected.includes(id)) throw unexpected(id);
  return { id, value, bytes };
}

/** Undefined for any error: missing, denied or failing. */
function parseStat(message: Buffer): Stat | undefined {
  if (message.readUInt32LE(4) !== 0) return undefined;
  const at = (offset: number): number =>
    message.readInt32LE(offset + 4) * 2 ** 32 + message.readUInt32LE(offset);
  return { mode: message.readUInt32LE(24), size: at(40), mtime: at(56), ctime: at(64) };
}

async function readStat(wire: Wire): Promise<Stat | undefined> {
  const { bytes } = await readHeader(wire, 'STA2');
  return parseStat(Buffer.concat([bytes, await wire.read(STAT_LENGTH - bytes.length)]));
}

/** Android 11 and later. A folder that cannot be opened has no entries. */
export async function listEntries(wire: Wire, path: string): Promise<Entry[]> {
  wire.write(...request('LIS2', path));
  const entries: Entry[] = [];
  for (;;) {
    const message = wire.readNow(STAT_LENGTH + 4) ?? (await wire.read(STAT_LENGTH + 4));
    const id = message.toString('latin1', 0, 4);
    if (id === 'DONE') return entries;
    if (id !== 'DNT2') throw unexpected(id);
    const length = message.readUInt32LE(STAT_LENGTH);
    const bytes = wire.readNow(length) ?? (await wire.read(length));
    const name = bytes.toString();
    if (name !== '.' && name !== '..')
      entries.push({ name, isText: !name.includes('\uFFFD') || isUtf8(bytes), stat: parseStat(message) });
  }
}

export function stat(wire: Wire, path: string): Promise<Stat | undefined> {
  wire.write(...request('STA2', path));
  return readStat(wire);
}

/** Asks for each file's bytes, and for its stat from after the last one. adbd answers in order. */
export function askFor(wire: Wire, paths: string[]): void {
  wire.write(Buffer.concat(paths.flatMap((path) => [...request('RECV', path), ...request('STA2', path)])));
}

/** Yields the bytes of the next file that was asked for, then returns its stat. */
export async function* receive(wire: Wire): AsyncGenerator<Buffer, Stat | undefined> {
  for (;;) {
    const { id, value } = await readHeader(wire, 'DATA', 'DONE');
    if (id === 'DONE') return readStat(wire);
    for (let missing = value; missing > 0; ) {
      const chunk = await wire.readSome(missing);
      missing -= chunk.length;
      yield chunk;
    }
  }
}

/**
 * Whatever `content` does, adbd has finished with the file by the time this settles.
 * It tries to set `mtime`, if that fits 32 bits, and does not say whether it could.
 */
export async function send(
  wire: Wire,
  path: string,
  content: AsyncIterable<Uint8Array>,
  mtime: number,
): Promise<void> {
  wire.write(...request('SEND', `${path},${FILE_MODE}`));
  try {
    for await (const chunk of content) {
      // adbd answers early only to refuse, as when the disk fills.
      for (let start = 0; start < chunk.length && !wire.hasInput; start += MAX_DATA) {
        const part = chunk.subarray(start, start + MAX_DATA);
        wire.write(header('DATA', part.length), part);
        await wire.drained();
      }
      if (wire.hasInput) break;
    }
  } finally {
    wire.write(header('DONE', mtime >>> 0));
    await readHeader(wire, 'OKAY');
  }
}
