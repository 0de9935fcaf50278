import { packagePath } from '../../common/package-path.ts';
import type { PhotoRecord } from '../core/records.ts';
import type { MetadataStore, Transaction } from '../core/stores.ts';
import type { Volume } from '../disk/volume.ts';
import { Connection } from './connection.ts';
import { type photos, workspaces } from './schema.ts';
import { prepareStatements, type Statements } from './statements.ts';

export type WorkspaceRow = Pick<typeof workspaces.$inferSelect, 'key' | 'id'>;

/** The metadata of any number of workspaces, in one SQLite file. */
export class SqliteMetadata {
  readonly #connection: Connection;
  #statements: Statements | undefined;

  constructor(file: string, volume: Volume) {
    const migrations = packagePath('src', 'server', 'sqlite', 'migrations');
    this.#connection = new Connection(file, volume, { migrations, durable: true });
  }

  /** Oldest first. */
  workspaces(): Promise<WorkspaceRow[]> {
    return this.#connection.read(async () =>
      this.#connection.db.select().from(workspaces).orderBy(workspaces.key).all(),
    );
  }

  addWorkspace(id: string): Promise<WorkspaceRow> {
    return this.#connection.write(async () =>
      this.#connection.db.insert(workspaces).values({ id }).returning().get(),
    );
  }

  storeOf({ key }: WorkspaceRow): MetadataStore {
    let transaction: Transaction | undefined;
    // Preparing reads the schema, which may have to wait for a lock, so it is done in a transaction.
    const records = (): Transaction => {
      this.#statements ??= prepareStatements(this.#connection.db);
      transaction ??= recordsOf(this.#statements, key);
      return transaction;
    };
    return {
      read: (work) => this.#connection.read(() => work(records())),
      write: (work) => this.#connection.write(() => work(records())),
    };
  }

  close(): Promise<void> {
    return this.#connection.close();
  }
}

function recordsOf(statements: Statements, workspace: number): Transaction {
  const keyed = (value: string | number): Record<string, unknown> => ({ workspace, value });
  const withVersions = (photo: typeof photos.$inferSelect): PhotoRecord => ({
    ...photo,
    versions: statements.versions.all(keyed(photo.id)),
  });

  return {
    async policy() {
      const row = statements.policy.get({ workspace });
      if (!row) throw new Error(`Workspace ${workspace} is gone`);
      return row;
    },
    async photo(photoId) {
      const row = statements.photo.get(keyed(photoId));
      return row && withVersions(row);
    },
    async photoOf(versionId) {
      const row = statements.photoOf.get(keyed(versionId));
      return row && withVersions(row);
    },
    async changedAfter(position, limit) {
      const rows = statements.photosAfter.all({ workspace, position, limit });
      return rows.map((row) => ({ position: row.position, photo: withVersions(row) }));
    },
    change: async (position) => statements.change.get(keyed(position)),
    lastChange: async () => statements.lastChange.get({ workspace }),
    operation: async (operationId) => statements.operation.get(keyed(operationId)),
    trashedBy: async (time) => statements.trashedBy.all({ workspace, time }).map(({ id }) => id),
    blocks: async (versionId) => statements.blocks.all(keyed(versionId)),
    isPublished: async (object) => statements.blockIn.get(keyed(object)) !== undefined,
    async findBlock(sha256) {
      const loose = statements.looseBlock.get(keyed(sha256));
      if (loose) return { block: loose, versionId: null };
      const block = statements.soundBlock.get(keyed(sha256));
      return block && { block, versionId: block.versionId };
    },
    looseObjects: async () => statements.looseBlocks.all({ workspace }).map(({ object }) => object),

    async setPolicy(policy) {
      statements.setPolicy.run({ ...policy, workspace });
    },
    async publish(photo, mark) {
      const position = (statements.lastChange.get({ workspace })?.position ?? 0) + 1;
      statements.addChange.run({ workspace, position, mark, photoId: photo.id });
      statements.savePhoto.run({ ...photo, workspace, position });
      for (const [ordinal, version] of photo.versions.entries()) {
        statements.saveVersion.run({ ...version, workspace, photoId: photo.id, ordinal });
      }
    },
    async addOperation(operation) {
      statements.addOperation.run({ ...operation, workspace });
    },
    async addBlocks(versionId, blocks) {
      for (const [ordinal, block] of blocks.entries()) {
        statements.addBlock.run({ ...block, workspace, versionId, ordinal });
      }
    },
    async removeBlocks(versionId) {
      statements.removeBlocks.run(keyed(versionId));
    },
    async addLooseBlock(block) {
      statements.addLooseBlock.run({ ...block, workspace });
    },
    async removeLooseBlock(object) {
      statements.removeLooseBlock.run(keyed(object));
    },
  };
}
