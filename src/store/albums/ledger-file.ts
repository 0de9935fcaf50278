import { existsSync, renameSync, statSync } from 'node:fs';
import { coalesce } from '../../common/coalesce.ts';
import { packagePath } from '../../common/package-path.ts';
import { SQLITE_SUFFIXES } from '../../common/sqlite.ts';
import { codeOf } from '../../common/system-errors.ts';
import type { Volume } from '../disk/volume.ts';
import { Connection } from '../sqlite/connection.ts';
import { type Ledger, ledgerOn } from './ledger.ts';

interface Opened {
  connection: Connection;
  inode: bigint | undefined;
  ledger?: Ledger;
}

export function isCorruption(error: unknown): boolean {
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error) ?? '')) return true;
  return error instanceof Error && isCorruption(error.cause);
}

/**
 * `albums.db`, whose lock keeps two processes apart without holding up commits. A damaged one is set aside for
 * an empty one, which following the feed from its start fills again.
 */
export class LedgerFile {
  readonly #volume: Volume;
  readonly #path: string;
  #opened: Opened;
  #closed = false;

  constructor(volume: Volume) {
    this.#volume = volume;
    this.#path = volume.path('albums.db');
    this.#opened = this.#open();
  }

  /** Runs `work` with the lock held. If the file turns out to be damaged, runs it again on a new one. */
  async use<T>(work: (ledger: Ledger) => Promise<T>): Promise<T> {
    // Another process may have set it aside.
    if (this.#inode() !== this.#opened.inode) await this.#recover();
    try {
      return await this.#write(work);
    } catch (error) {
      if (!isCorruption(error)) throw error;
      await this.#recover();
      return this.#write(work);
    }
  }

  close(): Promise<void> {
    this.#closed = true;
    return this.#opened.connection.close();
  }

  #write<T>(work: (ledger: Ledger) => Promise<T>): Promise<T> {
    const opened = this.#opened;
    return opened.connection.write(() => {
      opened.ledger ??= ledgerOn(opened.connection.db);
      return work(opened.ledger);
    });
  }

  readonly #recover = coalesce(async () => {
    const { connection, inode } = this.#opened;
    this.#volume.assertPresent();
    // The damage that was met may be in the library's own database.
    if (this.#inode() === inode && (await isSound(connection))) return;
    await connection.close();
    if (this.#closed) return;
    if (this.#inode() === inode) this.#setAside();
    this.#opened = this.#open();
  });

  #open(): Opened {
    const options = { migrations: packagePath('src', 'store', 'albums', 'migrations'), durable: false };
    const connect = (): Opened => ({
      connection: new Connection(this.#path, this.#volume, options),
      inode: this.#inode(),
    });
    try {
      return connect();
    } catch (error) {
      if (!isCorruption(error)) throw error;
      this.#setAside();
      return connect();
    }
  }

  #setAside(): void {
    let kept = `${this.#path}.damaged`;
    for (let number = 2; existsSync(kept); number++) kept = `${this.#path}.damaged-${number}`;
    // The database goes last, so that a new one never meets the old one's log.
    for (const suffix of SQLITE_SUFFIXES.filter((each) => existsSync(this.#path + each)))
      renameSync(this.#path + suffix, kept + suffix);
  }

  #inode(): bigint | undefined {
    return statSync(this.#path, { bigint: true, throwIfNoEntry: false })?.ino;
  }
}

function isSound(connection: Connection): Promise<boolean> {
  return connection
    .read(async () => connection.prepared('PRAGMA integrity_check(1)').pluck().get() === 'ok')
    .catch((error: unknown) => (isCorruption(error) ? false : Promise.reject(error)));
}
