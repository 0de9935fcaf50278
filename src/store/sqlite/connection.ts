import { type FileHandle, open } from 'node:fs/promises';
import { setImmediate, setTimeout } from 'node:timers/promises';
import type Database from 'better-sqlite3';
import { drizzle } from 'drizzle-orm/better-sqlite3';
import pLimit from 'p-limit';
import { coalesce } from '../../common/coalesce.ts';
import { memoize } from '../../common/memoize.ts';
import { openSqlite, type SqliteOptions } from '../../common/sqlite.ts';
import type { Db } from '../../common/statements.ts';
import { codeOf } from '../../common/system-errors.ts';
import { AlbumenError } from '../../shared/errors.ts';
import type { Volume } from '../disk/volume.ts';

const LOCK_RETRY_MS = 2;
const LOCK_TIMEOUT_MS = 30_000;
/** 32 MB. Emptying the log into the database does block the thread, so it is done seldom. */
const LOG_PAGES = 8000;

interface Write {
  work(): Promise<unknown>;
  flush: boolean;
  outcome: PromiseWithResolvers<unknown>;
}

/** Tries again for as long as another process has the lock. */
async function whenUnlocked<T>(work: () => T | Promise<T>): Promise<T> {
  for (let waited = 0; waited < LOCK_TIMEOUT_MS; waited += LOCK_RETRY_MS) {
    try {
      return await work();
    } catch (error) {
      if (!codeOf(error)?.startsWith('SQLITE_BUSY')) throw error;
    }
    await setTimeout(LOCK_RETRY_MS);
  }
  throw new AlbumenError('transient', 'Another program is keeping the library busy.', 'Try again.');
}

/**
 * A SQLite database that does its waiting off the main thread. Writes that arrive together share one
 * transaction and one flush.
 */
export class Connection {
  readonly db: Db;
  readonly #sqlite: Database.Database;
  readonly #volume: Volume;
  readonly #durable: boolean;
  /** Without one, as on a share, SQLite flushes each commit itself. */
  readonly #hasWal: boolean;
  readonly #turn = pLimit(1);
  readonly #writeQueued = coalesce(() => this.#writeGroup());
  #queued: Write[] = [];
  #log: FileHandle | undefined;

  constructor(file: string, volume: Volume, { migrations, durable }: SqliteOptions) {
    // SQLite would flush its log, and wait for another process's lock, with the thread blocked.
    this.#sqlite = openSqlite(file, { migrations, durable: false });
    this.#hasWal = this.#sqlite.pragma('journal_mode', { simple: true }) === 'wal';
    this.#sqlite.pragma('busy_timeout = 0');
    this.#sqlite.pragma('temp_store = MEMORY');
    this.#sqlite.pragma(`wal_autocheckpoint = ${LOG_PAGES}`);
    this.db = drizzle(this.#sqlite);
    this.#volume = volume;
    this.#durable = durable;
  }

  async read<T>(work: () => Promise<T>): Promise<T> {
    // Without this, a caller that reads page after page would never let the event loop turn.
    await setImmediate();
    return this.#transaction('BEGIN', work);
  }

  write<T>(work: () => Promise<T>, { flush = this.#durable } = {}): Promise<T> {
    const outcome = Promise.withResolvers<unknown>();
    this.#queued.push({ work, flush, outcome });
    void this.#writeQueued();
    return outcome.promise as Promise<T>;
  }

  /**
   * Only inside a transaction: preparing reads the schema, which may have to wait for a lock. A plus keeps SQLite
   * from compiling the statement again for each value.
   */
  readonly prepared = memoize((source: string) =>
    this.#sqlite.prepare(source.replace(/(?<== |limit )\?/g, '+?')),
  );

  /** Lets what was already asked for finish. */
  async close(): Promise<void> {
    await this.#writeQueued();
    await this.#turn(() => this.#sqlite.close());
    await this.#log?.close();
  }

  async #writeGroup(): Promise<void> {
    const group = this.#queued;
    this.#queued = [];
    if (group.length === 0) return;
    try {
      const answers = await this.#transaction('BEGIN IMMEDIATE', async () => {
        const pending: (() => void)[] = [];
        for (const write of group) pending.push(await this.#attempt(write));
        return pending;
      });
      if (group.some(({ flush }) => flush)) await this.#flush();
      for (const answer of answers) answer();
    } catch (error) {
      for (const { outcome } of group) outcome.reject(this.#volume.explain(error));
    }
  }

  /** Runs one write so that its refusal undoes no other. Returns how to answer once the group is safe. */
  async #attempt({ work, outcome }: Write): Promise<() => void> {
    this.#run('SAVEPOINT write');
    let answer: () => void;
    try {
      const result = await work();
      answer = () => outcome.resolve(result);
    } catch (error) {
      // On a full disk SQLite may have abandoned the whole transaction.
      if (!this.#sqlite.inTransaction) throw error;
      this.#run('ROLLBACK TO write');
      answer = () => outcome.reject(this.#volume.explain(error));
    }
    this.#run('RELEASE write');
    return answer;
  }

  /** A commit is durable once the write-ahead log is flushed, which is all `synchronous = FULL` adds. */
  async #flush(): Promise<void> {
    if (this.#hasWal) this.#log ??= await open(`${this.#sqlite.name}-wal`, 'r+');
    await this.#log?.datasync();
    this.#volume.assertPresent();
  }

  #transaction<T>(begin: string, work: () => Promise<T>): Promise<T> {
    return whenUnlocked(() => this.#turn(() => this.#transactOnce(begin, work))).catch(this.#volume.rethrow);
  }

  async #transactOnce<T>(begin: string, work: () => Promise<T>): Promise<T> {
    if (!this.#sqlite.open) {
      throw new AlbumenError('library-unavailable', 'The library has been closed.', 'Open it again.');
    }
    this.#volume.assertPresent();
    this.#run(begin);
    try {
      const result = await work();
      // With a rollback journal a commit has to wait for readers. Its work is not done twice for that.
      await whenUnlocked(() => this.#run('COMMIT'));
      return result;
    } finally {
      if (this.#sqlite.inTransaction) this.#run('ROLLBACK');
    }
  }

  #run(source: string): void {
    this.prepared(source).run();
  }
}
