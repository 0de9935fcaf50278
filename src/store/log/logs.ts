import type { Sources } from '../../common/sources.ts';
import type { Notes } from '../core/notes.ts';
import type { LoggedMetadata, LogStore, MeasuredContent } from '../core/stores.ts';
import type { Database } from '../sql/database.ts';
import { type Guard, metadataOf } from '../sql/metadata.ts';
import { insertWorkspace, listWorkspaces, type WorkspaceRef } from '../sql/workspaces.ts';
import { ensureWorkspace, type Storage } from '../storage.ts';
import { loggedName } from './entry.ts';
import { RecordLog } from './record-log.ts';

/** The logs of all the workspaces in one storage. */
export class Logs {
  readonly #database: Database;
  readonly #sources: Sources;
  readonly #storeOf: (workspaceId: string) => LogStore;
  readonly #open = new Map<string, RecordLog>();

  constructor(database: Database, sources: Sources, storeOf: (workspaceId: string) => LogStore) {
    this.#database = database;
    this.#sources = sources;
    this.#storeOf = storeOf;
  }

  metadata({ key, id }: WorkspaceRef, guard?: Guard): LoggedMetadata {
    const sources = this.#sources;
    // A workspace that is added again to a restored database may have another key.
    const name = `${key} ${id}`;
    let log = this.#open.get(name);
    if (!log) {
      log = new RecordLog({
        store: metadataOf(this.#database, key, sources),
        log: this.#storeOf(id),
        sources,
      });
      this.#open.set(name, log);
    }
    return log.around(metadataOf(this.#database, key, sources, guard));
  }

  /** What every kind of storage does alike, given where each workspace's bytes and notes are. */
  storage(
    contentOf: (workspace: WorkspaceRef) => MeasuredContent,
    notesOf: (workspaceId: string) => Notes,
  ): Pick<Storage, 'database' | 'sources' | 'workspace' | 'addWorkspace'> {
    const [database, sources] = [this.#database, this.#sources];
    return {
      database,
      sources,
      workspace: ({ key, id }, guard) => ({
        key,
        id,
        sources,
        metadata: this.metadata({ key, id }, guard),
        content: contentOf({ key, id }),
        notes: notesOf(id),
      }),
      addWorkspace: (added) => database.write(null, (sql) => insertWorkspace(sql, added, sources.now())),
    };
  }

  /** Adds those of these workspaces that the database lacks. Their photos follow at their first use. */
  async addWorkspaces(storage: Storage, logged: string[]): Promise<void> {
    const known = new Set((await this.#database.read(listWorkspaces)).map(({ id }) => id));
    for (const id of logged.filter((each) => !known.has(each))) {
      const name = await loggedName(this.#storeOf(id));
      if (name !== undefined) await ensureWorkspace(storage, { id, name, quota: null });
    }
  }
}
