import type { Database } from 'better-sqlite3';
import { getTableName } from 'drizzle-orm';
import { drizzle } from 'drizzle-orm/better-sqlite3';
import { batched } from '../../common/batched.ts';
import { packagePath } from '../../common/package-path.ts';
import { copySqlite, openSqlite, translateErrors } from '../../common/sqlite.ts';
import { type ActivityStore, activityStore } from './activity.ts';
import { type AlbumStore, albumStore } from './albums.ts';
import { type AssetStore, assetStore } from './assets.ts';
import { type ChoiceStore, choiceStore } from './choices.ts';
import { type ConfirmationStore, confirmationStore } from './confirmations.ts';
import { type CopyStore, copyStore } from './copies.ts';
import { type CoverageStore, coverageStore } from './coverage.ts';
import { type HashStore, hashStore } from './hashes.ts';
import { type JobStore, jobStore } from './jobs.ts';
import { type JournalStore, journalStore } from './journal.ts';
import { type LibraryStore, libraryStore } from './libraries.ts';
import { type PreviewRefusalStore, previewRefusalStore } from './preview-refusals.ts';
import { type QuarantineStore, quarantineStore } from './quarantine.ts';
import { type ReadBackStore, readBackStore } from './read-backs.ts';
import { cursors, photos, pins, unchangedFiles, unchangedInputs, versions } from './schema.ts';
import { type SniffStore, sniffStore } from './sniffs.ts';
import { type UnchangedStore, unchangedStore } from './unchanged-files.ts';

/** What this computer remembers. Losing it costs time, never a photo. */
export interface Index {
  readonly sqlite: Database;
  readonly activity: ActivityStore;
  readonly albums: AlbumStore;
  readonly assets: AssetStore;
  readonly choices: ChoiceStore;
  readonly confirmations: ConfirmationStore;
  readonly coverage: CoverageStore;
  readonly copies: CopyStore;
  readonly hashes: HashStore;
  readonly jobs: JobStore;
  readonly journal: JournalStore;
  readonly libraries: LibraryStore;
  readonly quarantine: QuarantineStore;
  readonly readBacks: ReadBackStore;
  readonly previewRefusals: PreviewRefusalStore;
  readonly sniffs: SniffStore;
  readonly unchanged: UnchangedStore;
  /** Goes up with every row that this process writes. */
  writes(): number;
  /** Survives the process being killed, but the latest may not survive a power cut. */
  transaction<T>(work: () => T): T;
  /** The same, in one transaction with whatever else is asked for at that moment. */
  together(work: () => void): Promise<void>;
  /** Flushed to disk before it returns. */
  durably(work: () => void): void;
}

const MIGRATIONS = 'src/main/db/migrations';

/** Copies of a library's records, which its feed brings again, and what a plan works out again. */
const DERIVED = [cursors, photos, versions, pins, unchangedFiles, unchangedInputs].map<string>(getTableName);

/** `translate` gives the error that a query throws in place of SQLite's. */
export function openIndex(file: string, translate?: (error: unknown) => unknown): Index {
  const sqlite = openSqlite(file, { migrations: packagePath(MIGRATIONS), durable: false });
  if (translate) translateErrors(sqlite, translate);
  try {
    return indexOn(sqlite);
  } catch (error) {
    sqlite.close();
    throw error;
  }
}

/**
 * The index copied into memory, for a disk with no room at all. It can follow a library. Any other change would
 * be lost silently, so it throws `refusal`.
 */
export function copyIndex(file: string, refusal: Error, prepare: (index: Index) => void): Index {
  const sqlite = copySqlite(file, packagePath(MIGRATIONS));
  const index = indexOn(sqlite);
  prepare(index);
  sqlite.pragma('temp_store = MEMORY');
  sqlite.function('refuse', () => {
    throw refusal;
  });
  const tables = sqlite
    .prepare("select name from sqlite_schema where type = 'table'")
    .pluck()
    .all() as string[];
  for (const table of tables.filter((name) => !DERIVED.includes(name))) {
    for (const change of ['insert', 'update', 'delete']) {
      sqlite.exec(
        `create temp trigger "${change} ${table}" before ${change} on "${table}" begin select refuse(); end`,
      );
    }
  }
  return index;
}

function indexOn(sqlite: Database): Index {
  const db = drizzle({ client: sqlite });
  const transact = sqlite.transaction((work: () => unknown) => work());
  const transaction = <T>(work: () => T): T => transact.immediate(work) as T;
  const albums = albumStore(db);
  return {
    sqlite,
    activity: activityStore(db),
    albums,
    assets: assetStore(db),
    choices: choiceStore(db),
    confirmations: confirmationStore(db),
    coverage: coverageStore(db),
    copies: copyStore(db),
    hashes: hashStore(db),
    jobs: jobStore(db),
    journal: journalStore(db),
    libraries: libraryStore(db, albums),
    quarantine: quarantineStore(db),
    readBacks: readBackStore(db),
    previewRefusals: previewRefusalStore(db),
    sniffs: sniffStore(db),
    unchanged: unchangedStore(sqlite),
    writes: () => Number(sqlite.prepare('select total_changes()').pluck().get()),
    transaction,
    together: batched(async (works) => transaction(() => works.map((work) => work()))),
    durably(work) {
      sqlite.exec('pragma synchronous = FULL');
      try {
        transaction(work);
      } finally {
        sqlite.exec('pragma synchronous = NORMAL');
      }
    },
  };
}
