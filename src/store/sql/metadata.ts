import type { Sources } from '../../common/sources.ts';
import type { AlbumChange } from '../../shared/library.ts';
import type { Block, Change, Clock, Operation, PendingState, PhotoRecord, Policy } from '../core/records.ts';
import type { MetadataStore, Transaction } from '../core/stores.ts';
import type { Database, Sql, Value } from './database.ts';
import { SqlRecords } from './records.ts';
import { albumChanges, blocks, looseBlocks, operations, photos, rowOf, versions } from './rows.ts';

/** Runs last in a write's transaction, and throws to refuse it. `grown` is the bytes it adds to the workspace. */
export type Guard = (sql: Sql, grown: number) => Promise<void>;

const REMOVE_PENDING = 'delete from pending_objects where workspace = ? and object = ?';

/** The metadata of the workspace with this key. */
export function metadataOf(database: Database, key: number, sources: Sources, guard?: Guard): MetadataStore {
  return {
    read: (work) => database.read((sql) => work(new SqlRecords(sql, key))),
    write: (work) =>
      database.write(key, async (sql) => {
        const transaction = new SqlTransaction(sql, key, sources.now());
        const result = await work(transaction);
        await transaction.saveTally();
        await guard?.(sql, transaction.tally.used);
        return result;
      }),
    addStaged: (object) =>
      database.run(
        `insert into pending_objects (workspace, object, state) values (?, ?, 'staged')`,
        key,
        object,
      ),
    removePending: (object) => database.run(REMOVE_PENDING, key, object),
  };
}

class SqlTransaction extends SqlRecords implements Transaction {
  /** What it adds to the workspace's running totals. */
  readonly tally = { used: 0, commits: 0, conflicts: 0 };
  readonly #now: number;
  #lastChange: Promise<Change | undefined> | undefined;
  // The log reads back all that a transaction writes, which would cost a backup of small files a sixth of its time.
  readonly #published = new Map<string, { position: number; photo: PhotoRecord }>();
  readonly #addedBlocks = new Map<string, readonly Block[]>();
  #firstPosition = Infinity;

  constructor(sql: Sql, key: number, now: number) {
    super(sql, key);
    this.#now = Math.floor(now);
  }

  setPolicy({ retentionDays }: Policy): Promise<void> {
    return this.#set('retention_days', retentionDays);
  }

  setClock(clock: Clock): Promise<void> {
    return this.#set('clock', JSON.stringify(clock));
  }

  setLogged(position: number): Promise<void> {
    return this.#set('logged', position);
  }

  #set(column: 'retention_days' | 'clock' | 'logged', value: Value): Promise<void> {
    this.workspace = undefined;
    return this.sql.run(`update workspaces set ${column} = ? where key = ?`, value, this.key);
  }

  /** No one else can add one during this transaction, so it is asked for once. */
  override lastChange(): Promise<Change | undefined> {
    this.#lastChange ??= super.lastChange();
    return this.#lastChange;
  }

  override async changedAfter(
    after: number,
    limit: number,
  ): Promise<{ position: number; photo: PhotoRecord }[]> {
    if (after + 1 < this.#firstPosition) return super.changedAfter(after, limit);
    const changed = [...this.#published.values()].filter(({ position }) => position > after);
    return changed.sort((a, b) => a.position - b.position).slice(0, limit);
  }

  override async blocks(versionId: string): Promise<readonly Block[]> {
    return this.#addedBlocks.get(versionId) ?? super.blocks(versionId);
  }

  advance(mark: string, past = 0): Promise<Change> {
    return this.#addChange(mark, '', past);
  }

  async publish(photo: PhotoRecord, mark: string): Promise<Change> {
    const { sql, key } = this;
    const { position } = await this.#addChange(mark, photo.id, 0);
    const alsoIn = photo.alsoIn ? JSON.stringify(photo.alsoIn) : null;
    await sql.run(photos.upsert, ...photos.values(key, { ...photo, alsoIn, position }));
    for (const [ordinal, version] of photo.versions.entries()) {
      await sql.run(versions.upsert, ...versions.values(key, rowOf(version, photo.id, ordinal)));
    }
    this.#published.set(photo.id, { position, photo });
    return { position, mark };
  }

  async addAlbumChange(change: AlbumChange, mark: string): Promise<void> {
    const { position } = await this.advance(mark);
    await this.sql.run(albumChanges.insert, ...albumChanges.values(this.key, { ...change, position }));
  }

  addOperation(operation: Operation): Promise<void> {
    const conflict = Number(operation.conflict);
    this.tally.commits++;
    this.tally.conflicts += conflict;
    return this.sql.run(operations.insert, ...operations.values(this.key, { ...operation, conflict }));
  }

  async addBlocks(versionId: string, added: readonly Block[]): Promise<void> {
    for (const [ordinal, block] of added.entries()) {
      await this.sql.run(blocks.insert, ...blocks.values(this.key, { ...block, versionId, ordinal }));
      this.tally.used += block.size;
    }
    this.#addedBlocks.set(versionId, added);
  }

  async removeBlocks(versionId: string): Promise<void> {
    this.#addedBlocks.delete(versionId);
    const statement = 'delete from blocks where workspace = ? and version_id = ? returning size';
    for (const { size } of await this.sql.all<Pick<Block, 'size'>>(statement, this.key, versionId)) {
      this.tally.used -= size;
    }
  }

  addLooseBlock(block: Block): Promise<void> {
    return this.sql.run(looseBlocks.upsert, ...looseBlocks.values(this.key, block));
  }

  removeLooseBlock(object: string): Promise<void> {
    return this.sql.run('delete from loose_blocks where workspace = ? and object = ?', this.key, object);
  }

  release(object: string): Promise<void> {
    const statement = `insert into pending_objects (workspace, object, state) values (?, ?, 'released')
      on conflict (workspace, object) do update set state = excluded.state`;
    return this.sql.run(statement, this.key, object);
  }

  async takePending(object: string): Promise<PendingState | undefined> {
    // Two statements cost SQLite less than one with `returning`.
    const statement = 'select state from pending_objects where workspace = ? and object = ?';
    const row = await this.sql.get<{ state: PendingState }>(statement, this.key, object);
    if (row) await this.sql.run(REMOVE_PENDING, this.key, object);
    return row?.state;
  }

  async saveTally(): Promise<void> {
    const { used, commits, conflicts } = this.tally;
    if (used === 0 && commits === 0) return;
    const statement = `update workspaces
      set used = used + ?, commits = commits + ?, conflicts = conflicts + ? where key = ?`;
    await this.sql.run(statement, used, commits, conflicts, this.key);
  }

  /**
   * The position is counted under the workspace's write lock, and not drawn from a sequence: those commit
   * out of order, and a cursor would pass a change that is not yet committed.
   */
  async #addChange(mark: string, photoId: string, past: number): Promise<Change> {
    const position = Math.max((await this.lastChange())?.position ?? 0, past) + 1;
    const statement =
      'insert into changes (workspace, position, mark, photo_id, made_at) values (?, ?, ?, ?, ?)';
    await this.sql.run(statement, this.key, position, mark, photoId, this.#now);
    this.#lastChange = Promise.resolve({ position, mark });
    this.#firstPosition = Math.min(this.#firstPosition, position);
    return { position, mark };
  }
}
