import { GROUP_SIZE } from '../phone.ts';

/** More bytes than this are worth a script and a flush by themselves. */
const MAX_BYTES = 64_000_000;

/** Holds each job that is ready to write to the phone, so that several start in one turn of the event loop. */
export class WriteGroups {
  #running = 0;
  #group = { count: 0, bytes: 0, release: Promise.withResolvers<void>() };

  /** Runs a job that may `join`. */
  async run(job: () => Promise<void>): Promise<void> {
    this.#running++;
    try {
      await job();
    } finally {
      this.#running--;
      this.#releaseIfReady();
    }
  }

  /** Resolves once the group is full, or no running job is left that could join it. */
  join(size: number): Promise<void> {
    const { promise } = this.#group.release;
    this.#group.count++;
    this.#group.bytes += size;
    this.#releaseIfReady();
    return promise;
  }

  #releaseIfReady(): void {
    const { count, bytes, release } = this.#group;
    if (count === 0 || (count < Math.min(GROUP_SIZE, this.#running) && bytes < MAX_BYTES)) return;
    this.#group = { count: 0, bytes: 0, release: Promise.withResolvers() };
    release.resolve();
  }
}
