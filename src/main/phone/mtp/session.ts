import { isUsbError, type Pipe, UsbError } from './bus.ts';
import {
  BadAnswer,
  badAnswer,
  malformed,
  OPERATION,
  type Operation,
  OVER_4_GB,
  RESPONSE,
  refused,
} from './codes.ts';
import { type DeviceInfo, parseDeviceInfo } from './datasets.ts';

/** Takes a file's bytes in order. If it rejects, the rest is read and dropped, and the transfer rejects likewise. */
export type Sink = (chunk: Buffer) => void | Promise<void>;

interface Header {
  length: number;
  type: number;
  code: number;
  transaction: number;
}

const [COMMAND, DATA, ANSWER] = [1, 2, 3];
const HEADER = 12;
const LONGEST_RESPONSE = HEADER + 5 * 4;
const SESSION_ID = 1;

export const LARGEST_TRANSFER = 1 << 20;
/** Holds a folder of 200,000 long names. */
const LARGEST_DATASET = 32 << 20;
const USUAL_DATASET = 4096;
const MOST_EMPTY_TRANSFERS = 8;

/** A phone may think for many seconds before it lists a large folder. */
const ANSWER_MS = 60_000;
const COMMAND_MS = 5000;
const QUIET_MS = 500;
/** Even USB 1 fills this well within `QUIET_MS`, so a timeout means silence. */
const DRAIN_TRANSFER = 1 << 16;
const LONGEST_DRAIN_MS = 5 * 60_000;

/**
 * PTP transactions over USB, one at a time. A transfer is never cancelled, since that can leave an Android
 * phone deaf until it is plugged in again.
 */
export class Session {
  readonly #pipe: Pipe;
  #device: DeviceInfo | undefined;
  #transaction = 0;
  /** What arrived beyond the last container, from a device that sends no empty packet after a full one. */
  #surplus: Buffer | undefined;

  constructor(pipe: Pipe) {
    this.#pipe = pipe;
  }

  /** The last program may have left its session open, or a file half read. */
  async open(): Promise<DeviceInfo> {
    const isNew = await this.#openSession().catch(async (error: unknown) => {
      if (isUsbError(error, 'timeout')) await this.#drain();
      else badAnswer(error);
      return this.#openSession();
    });
    // The standard allows this outside a session, but not every device does.
    this.#device = parseDeviceInfo(await this.call('getDeviceInfo'));
    // A device may answer from what it saw when the session began.
    if (!isNew && (await this.close())) await this.#openSession();
    return this.#device;
  }

  /** False where the session is left open: some Canon cameras fail every request once one has been closed. */
  async close(): Promise<boolean> {
    if (/^Canon/i.test(this.#device?.maker ?? '')) return false;
    await this.call('closeSession');
    return true;
  }

  supports(operation: Operation): boolean {
    return this.#device?.operations.has(OPERATION[operation]) ?? false;
  }

  /** The dataset that the device answers with. */
  async call(operation: Operation, ...parameters: number[]): Promise<Buffer> {
    const chunks: Buffer[] = [];
    const sink = (chunk: Buffer): void => void chunks.push(chunk);
    await this.#transact(operation, parameters, { expected: USUAL_DATASET, most: LARGEST_DATASET }, sink);
    return Buffer.concat(chunks);
  }

  /** Resolves only if exactly `size` bytes came. */
  async download(operation: Operation, parameters: number[], size: number, sink: Sink): Promise<void> {
    let failure: { error: unknown } | undefined;
    let received = 0;
    await this.#transact(operation, parameters, { expected: size, most: size }, async (chunk) => {
      received += chunk.length;
      try {
        if (!failure) await sink(chunk);
      } catch (error) {
        failure = { error };
      }
    });
    if (failure) throw failure.error;
    if (received !== size) throw new BadAnswer(`the device sent ${received} of its ${size} bytes`);
  }

  /** False if one was open already. */
  async #openSession(): Promise<boolean> {
    this.#transaction = 0;
    const answer = await this.call('openSession', SESSION_ID).catch(badAnswer);
    if (answer instanceof BadAnswer && answer.response !== RESPONSE.sessionAlreadyOpen) throw answer;
    return !(answer instanceof BadAnswer);
  }

  async #transact(
    operation: Operation,
    parameters: number[],
    { expected, most }: { expected: number; most: number },
    sink: Sink,
  ): Promise<void> {
    const transaction = this.#transaction++;
    const command = Buffer.alloc(HEADER + 4 * parameters.length);
    command.writeUInt32LE(command.length, 0);
    command.writeUInt16LE(COMMAND, 4);
    command.writeUInt16LE(OPERATION[operation], 6);
    command.writeUInt32LE(transaction, 8);
    for (const [index, value] of parameters.entries()) command.writeUInt32LE(value, HEADER + 4 * index);

    let response: Header | undefined;
    try {
      await this.#pipe.write(command, COMMAND_MS);
      let bytes = await this.#next(HEADER + expected);
      const first = headerOf(bytes);
      if (first?.type === DATA && first.transaction === transaction) {
        bytes = (await this.#receive(first, bytes, most, sink)) ?? (await this.#next(LONGEST_RESPONSE));
      }
      response = responseIn(bytes, transaction);
      if (!response) throw malformed('it does not answer the request');
    } catch (error) {
      const stalled = isUsbError(error, 'stall');
      if (stalled) await this.#pipe.clearHalts();
      else if (!(error instanceof BadAnswer)) throw error;
      await this.#drain();
      throw stalled ? new BadAnswer('the device broke off its answer') : error;
    }
    if (response.code !== RESPONSE.ok) throw refused(response.code);
  }

  /** Passes on a data container's payload. Gives the response, if that came in place of the rest. */
  async #receive(header: Header, first: Buffer, most: number, sink: Sink): Promise<Buffer | undefined> {
    // A length that does not fit the header is given as the largest that does, or as its lower 32 bits.
    const isLarge =
      most + HEADER >= OVER_4_GB && [OVER_4_GB, (most + HEADER) % 2 ** 32].includes(header.length);
    const length = isLarge ? most : header.length - HEADER;
    if (length < 0) throw malformed('it is shorter than its header');
    let received = 0;
    for (let bytes = first.subarray(HEADER); ; ) {
      const chunk = bytes.subarray(0, Math.min(bytes.length, length - received));
      if (chunk.length < bytes.length) this.#surplus = bytes.subarray(chunk.length);
      received += chunk.length;
      if (received > most) throw new BadAnswer(`the device sent more than ${most} bytes`);
      if (chunk.length > 0) await sink(chunk);
      if (received === length) return undefined;

      bytes = await this.#next(Math.min(length, most + 1) - received);
      const response = bytes.length !== length - received && responseIn(bytes, header.transaction);
      if (!response) continue;
      if (response.code === RESPONSE.ok) {
        throw new BadAnswer(`the device sent ${received} of its ${length} bytes`);
      }
      return bytes;
    }
  }

  /** The next transfer that holds anything, with room for the short or empty packet that ends `wanted` bytes. */
  async #next(wanted: number): Promise<Buffer> {
    const surplus = this.#surplus;
    this.#surplus = undefined;
    if (surplus) return surplus;
    const { packetSize } = this.#pipe;
    const length = Math.min(LARGEST_TRANSFER, (Math.floor(wanted / packetSize) + 1) * packetSize);
    for (let empty = 0; empty < MOST_EMPTY_TRANSFERS; empty++) {
      const bytes = await this.#pipe.read(length, ANSWER_MS);
      if (bytes.length > 0) return bytes;
    }
    throw malformed('it is empty');
  }

  /** Reads until the device has no more to say, so that the next answer belongs to the next request. */
  async #drain(): Promise<void> {
    this.#surplus = undefined;
    const deadline = performance.now() + LONGEST_DRAIN_MS;
    try {
      for (let empty = 0; empty < MOST_EMPTY_TRANSFERS; ) {
        empty = (await this.#pipe.read(DRAIN_TRANSFER, QUIET_MS)).length === 0 ? empty + 1 : 0;
        if (performance.now() > deadline) throw new UsbError('gone');
      }
    } catch (error) {
      if (isUsbError(error, 'stall')) await this.#pipe.clearHalts();
      else if (!isUsbError(error, 'timeout')) throw error;
    }
  }
}

function headerOf(bytes: Buffer): Header | undefined {
  if (bytes.length < HEADER) return undefined;
  return {
    length: bytes.readUInt32LE(0),
    type: bytes.readUInt16LE(4),
    code: bytes.readUInt16LE(6),
    transaction: bytes.readUInt32LE(8),
  };
}

/** The header, if these bytes are the whole of the transaction's response. */
function responseIn(bytes: Buffer, transaction: number): Header | undefined {
  const header = bytes.length <= LONGEST_RESPONSE ? headerOf(bytes) : undefined;
  const fits =
    header?.type === ANSWER && header.length === bytes.length && header.transaction === transaction;
  return fits ? header : undefined;
}
