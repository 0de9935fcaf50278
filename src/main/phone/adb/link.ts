import { disconnected } from '../failures.ts';
import type { AdbServer } from './server.ts';
import { Wire } from './wire.ts';

export const TICK = 5000;

/** The idle timeout for a request that takes the phone no work. */
export const SHORT_TIMEOUT_TICKS = 3;

/** The idle timeout for any other request, even if the phone answers pings: half an hour. */
const LONG_TIMEOUT_TICKS = 360;

/**
 * Opens connections to one device and times them out. A phone that is hashing a long video sends nothing,
 * like a dead one, so a quiet connection triggers a ping, and all are closed if that fails.
 */
export class Link {
  readonly #server: AdbServer;
  readonly #address: string;
  /** Each with its idle timeout, in ticks. */
  readonly #wires = new Map<Wire, number>();
  readonly #timer: NodeJS.Timeout;
  #pinging = false;
  /** Set until the next tick, so that queued calls fail at once instead of each timing out. */
  #givenUp = false;
  #closed = false;

  constructor(server: AdbServer, address: string, tick: number) {
    this.#server = server;
    this.#address = address;
    this.#timer = setInterval(() => this.#tick(), tick).unref();
  }

  /** A wire to one of adbd's services. The caller closes it. */
  async open(service: string, timeoutTicks = LONG_TIMEOUT_TICKS): Promise<Wire> {
    const socket = await this.#server.transport(this.#address).catch((cause: unknown) => {
      throw disconnected(cause);
    });
    const wire = new Wire(socket);
    if (this.#closed || this.#givenUp) wire.close();
    this.#wires.set(wire, timeoutTicks);
    socket.once('close', () => this.#wires.delete(wire));

    const request = Buffer.from(service);
    wire.write(Buffer.from(request.length.toString(16).padStart(4, '0')), request);
    if ((await wire.read(4)).toString() === 'OKAY') return wire;
    wire.close();
    throw disconnected();
  }

  close(): void {
    this.#closed = true;
    clearInterval(this.#timer);
    this.#closeWires();
  }

  #tick(): void {
    this.#givenUp = false;
    for (const [wire, timeoutTicks] of this.#wires) {
      const silence = wire.tick();
      if (silence > timeoutTicks) wire.close();
      else if (silence > 1 && !this.#pinging) void this.#ping();
    }
  }

  async #ping(): Promise<void> {
    this.#pinging = true;
    try {
      const wire = await this.open('shell,v2,raw:true', SHORT_TIMEOUT_TICKS);
      await wire.read(1);
      wire.close();
    } catch {
      this.#givenUp = true;
      this.#closeWires();
    }
    this.#pinging = false;
  }

  #closeWires(): void {
    for (const wire of this.#wires.keys()) wire.close();
  }
}
