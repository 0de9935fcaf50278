import pLimit from 'p-limit';
import { coalesce } from '../../common/coalesce.ts';
import type { Change } from '../core/records.ts';
import type { LoggedMetadata, MetadataStore, Records, Transaction } from '../core/stores.ts';
import { lineOf } from './entry.ts';
import { latestChange, reconcile, type Stores } from './reconcile.ts';

/** The log is compared again after this many changes, so that opening never has much to read. */
const CHANGES_BETWEEN_COMPARISONS = 2000;

/** The database has lost a change that this process has seen in it. */
class RolledBack extends Error {}

/**
 * Keeps a workspace's log. A transaction is logged once the database has committed it, and before its
 * caller is answered. So a change in the log that the database lacks always means that the database is
 * behind, and nothing is read or written until it has caught up.
 */
export class RecordLog {
  readonly #stores: Stores;
  readonly #inTurn = pLimit(1);
  readonly #flush = coalesce(() => this.#appendQueued());
  /** Lines stay here until they are durable, so one that failed is tried again by the next write. */
  readonly #queue: { position: number; line: string }[] = [];
  #caughtUp: Promise<void> | undefined;
  /** The latest position that is known to have been committed. */
  #seen = 0;
  #compared = 0;

  constructor(stores: Stores) {
    this.#stores = stores;
  }

  /** `store` is the same metadata as the log was made with, though it may guard its writes. */
  around(store: MetadataStore): LoggedMetadata {
    return {
      read: (work) =>
        this.#whenCaughtUp((seen) =>
          store.read(async (records) => {
            await requireReaches(records, seen);
            return work(records);
          }),
        ),
      write: (work) => this.#whenCaughtUp((seen) => this.#write(store, seen, work)),
      addStaged: (object) => this.#whenCaughtUp(() => store.addStaged(object)),
      removePending: (object) => store.removePending(object),
      reconcile: (thorough = false) => this.#whenCaughtUp(() => this.#reconcile(thorough)),
    };
  }

  async #whenCaughtUp<T>(work: (seen: number) => Promise<T>): Promise<T> {
    for (;;) {
      this.#caughtUp ??= this.#reconcile(false);
      const caughtUp = this.#caughtUp;
      const startOver = (): void => {
        if (this.#caughtUp !== caughtUp) return;
        this.#caughtUp = undefined;
        this.#seen = 0;
      };
      await caughtUp.catch((error: unknown) => {
        startOver();
        throw error;
      });
      try {
        return await work(this.#seen);
      } catch (error) {
        if (!(error instanceof RolledBack)) throw error;
        startOver();
      }
    }
  }

  #reconcile(thorough: boolean): Promise<void> {
    return this.#inTurn(async () => {
      // What cannot be appended now is found to be lacking, and is written from the database.
      if (this.#queue.length > 0) await this.#flush().catch(() => {});
      this.#compared = await reconcile(this.#stores, thorough);
      this.#seen = Math.max(this.#seen, this.#compared);
    });
  }

  async #write<T>(store: MetadataStore, seen: number, work: (each: Transaction) => Promise<T>): Promise<T> {
    const { result, position, line } = await store.write(async (transaction) => {
      const before = (await requireReaches(transaction, seen)).position;
      const result = await work(transaction);
      const after = await latestChange(transaction);
      const { position } = after;
      if (position === before) return { result, position };
      const changed = await transaction.changedAfter(before, position - before);
      const albums = changed.length < position - before ? await transaction.albumChangesAfter(before) : [];
      const line = await lineOf(transaction, { ...after, first: before + 1 }, changed, albums);
      return { result, position, line };
    });
    this.#seen = Math.max(this.#seen, position);
    if (line !== undefined) this.#queue.push({ position, line });
    if (this.#queue.length > 0) await this.#flush();
    if (position - this.#compared > CHANGES_BETWEEN_COMPARISONS) {
      this.#compared = position;
      this.#reconcile(false).catch(() => {});
    }
    return result;
  }

  async #appendQueued(): Promise<void> {
    const queued = [...this.#queue];
    if (queued.length === 0) return;
    const highest = Math.max(...queued.map(({ position }) => position));
    await this.#stores.log.append(highest, queued.map(({ line }) => line).join(''));
    this.#queue.splice(0, queued.length);
  }
}

/** A database can be restored under a running server. */
async function requireReaches(records: Records, seen: number): Promise<Change> {
  const latest = await latestChange(records);
  if (latest.position < seen) throw new RolledBack();
  return latest;
}
