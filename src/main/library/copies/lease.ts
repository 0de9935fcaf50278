/** How long it stays open after its last use, for the calls that follow one another in a run. */
const LINGER_MS = 2000;

interface Held<T> {
  opened: Promise<T>;
  users: number;
  timer?: NodeJS.Timeout;
}

/** Opens something when it is used and closes it soon after, so that its disk can be unmounted in between. */
export class Lease<T extends { close(): Promise<void> }> {
  readonly #open: () => Promise<T>;
  #held: Held<T> | undefined;
  #closing: Promise<unknown> = Promise.resolve();

  constructor(open: () => Promise<T>) {
    this.#open = open;
  }

  /** `release` must be called once. With `broken`, the next use opens it anew. */
  async take(): Promise<{ value: T; release(broken: boolean): void }> {
    this.#held ??= { opened: this.#closing.then(this.#open), users: 0 };
    const held = this.#held;
    held.users++;
    clearTimeout(held.timer);
    const release = (broken: boolean): void => {
      if (broken && this.#held === held) this.#held = undefined;
      if (--held.users > 0) return;
      if (this.#held === held) held.timer = setTimeout(() => this.#drop(held), LINGER_MS).unref();
      else this.#drop(held);
    };
    try {
      return { value: await held.opened, release };
    } catch (error) {
      release(true);
      throw error;
    }
  }

  /** What is still in use is closed by its last user. */
  async close(): Promise<void> {
    if (this.#held?.users === 0) this.#drop(this.#held);
    this.#held = undefined;
    await this.#closing;
  }

  #drop(held: Held<T>): void {
    clearTimeout(held.timer);
    if (this.#held === held) this.#held = undefined;
    // Closing what has gone away can fail, and loses nothing.
    this.#closing = Promise.allSettled([this.#closing, held.opened.then((value) => value.close())]);
  }
}
