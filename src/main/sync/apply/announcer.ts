import type { PhoneContext } from '../context.ts';
import { unlessFatal } from '../failures.ts';
import { announceFinished } from './journal.ts';

/** A scan costs the phone a Java runtime and a look at every file in the folder. */
const ANNOUNCE_EVERY = 200;

/** Tells the gallery of a run's writes beside its workers, one announcement at a time. */
export class Announcer {
  readonly #context: PhoneContext;
  readonly #onFatal: (error: unknown) => void;
  #unannounced = 0;
  #current: Promise<void> | undefined;

  constructor(context: PhoneContext, onFatal: (error: unknown) => void) {
    this.#context = context;
    this.#onFatal = onFatal;
  }

  jobDone(): void {
    if (++this.#unannounced < ANNOUNCE_EVERY || this.#current) return;
    this.#current = this.#announce()
      .catch(this.#onFatal)
      .finally(() => {
        this.#current = undefined;
      });
  }

  /** Announces all that is left. */
  async finish(): Promise<void> {
    await this.#current;
    await this.#announce();
  }

  #announce(): Promise<void> {
    this.#unannounced = 0;
    return unlessFatal(announceFinished(this.#context));
  }
}
