import { disconnected } from '../failures.ts';
import type { AdbServer } from './server.ts';
import { Wire } from './wire.ts';

export const TICK = 5000;

/** Ticks of silence allowed for an answer that takes the phone no work. */
export const BRIEF = 3;

/** The same for any answer, even from a phone that is otherwise alive: half an hour. */
const LONGEST = 360;

/**
 * The way to one device. Hashing a long video is as silent as a dead phone, so when a wire goes quiet
 * the link asks the phone something trivial, and gives up only if that goes unanswered too.
 */
export class Link {
  readonly #server: AdbServer;
  readonly #address: string;
  /** Each with the ticks of silence it is allowed. */
  readonly #wires = new Map<Wire, number>();
  readonly #timer: NodeJS.Timeout;
  #pinging = false;
  /** Lasts until the next tick, so that calls queued behind a silence do not each sit it out again. */
  #givenUp = false;
  #closed = false;

  constructor(server: AdbServer, address: string, tick: number) {
    this.#server = server;
    this.#address = address;
    this.#timer = setInterval(() => this.#tick(), tick).unref();
  }

  /** A wire to one of adbd's services. The caller closes it. */
  async open(service: string, patience = LONGEST): Promise<Wire> {
    const socket = await this.#server.transport(this.#address).catch((cause: unknown) => {
      throw disconnected(cause);
    });
    const wire = new Wire(socket);
    if (this.#closed || this.#givenUp) wire.close();
    this.#wires.set(wire, patience);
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
    for (const [wire, patience] of this.#wires) {
      const silence = wire.tick();
      if (silence > patience) wire.close();
      else if (silence > 1 && !this.#pinging) void this.#ping();
    }
  }

  async #ping(): Promise<void> {
    this.#pinging = true;
    try {
      const wire = await this.open('shell,v2,raw:true', BRIEF);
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
