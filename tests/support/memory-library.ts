import { realSources, type Sources } from '../../src/common/sources.ts';
import { inProcessLibrary } from '../../src/main/library/in-process.ts';
import type { Library } from '../../src/main/sync/library.ts';
import { notesIn } from '../../src/store/core/notes.ts';
import type { PhotoRecord } from '../../src/store/core/records.ts';
import type { MetadataStore } from '../../src/store/core/stores.ts';
import type { Workspace } from '../../src/store/core/workspace.ts';
import { RecordLog } from '../../src/store/log/record-log.ts';
import { MemoryContent, MemoryLog, MemoryMetadata, Tables } from './memory-stores.ts';
import { toyMedia } from './toy-media.ts';

export type Damage = 'missing' | 'empty' | 'altered' | 'short' | 'long';

export interface LibrarySnapshot {
  tables: Tables;
  log: MemoryLog['appended'];
  objects: Map<string, Uint8Array>;
}

/** What stored bytes look like after some damage; undefined if they are gone. */
export function spoil(bytes: Uint8Array, how: Damage): Uint8Array | undefined {
  const last = bytes.at(-1) ?? 0;
  switch (how) {
    case 'missing':
      return undefined;
    case 'empty':
      return new Uint8Array();
    case 'altered':
      return Buffer.concat([bytes.subarray(0, -1), Uint8Array.of(last + 1)]);
    case 'short':
      return bytes.subarray(0, -1);
    case 'long':
      return Buffer.concat([bytes, Uint8Array.of(0)]);
  }
}

/** The real core on in-memory storage. It uses no timers and no I/O, so a seeded run replays exactly. */
export class MemoryLibrary {
  readonly workspace: Workspace;
  readonly #metadata = new MemoryMetadata();
  readonly #content = new MemoryContent();
  readonly #log = new MemoryLog();
  readonly #store: MetadataStore;
  readonly #noteFiles = new Map<string, string>();
  readonly #notes = notesIn({
    readAll: async () => [...this.#noteFiles.values()],
    write: async (name, content) => void this.#noteFiles.set(name, content),
  });

  /** The records as they were before the transaction under way. */
  #committed: Pick<Tables, 'photos' | 'manifests'> | undefined;

  constructor(sources: Sources = realSources) {
    const store: MetadataStore = {
      read: (work) => this.#metadata.read(work),
      addStaged: (object) => this.#metadata.addStaged(object),
      removePending: (object) => this.#metadata.removePending(object),
      write: (work) =>
        this.#metadata.write((transaction) => {
          const { photos, manifests } = this.#metadata.tables;
          this.#committed = { photos: new Map(photos), manifests: new Map(manifests) };
          return work(transaction).finally(() => {
            this.#committed = undefined;
          });
        }),
    };
    this.#store = store;
    this.workspace = this.#attach(sources.newId(), sources);
  }

  #attach(id: string, sources: Sources): Workspace {
    const metadata = new RecordLog({ store: this.#store, log: this.#log, sources }).around(this.#store);
    return { id, metadata, content: this.#content, notes: this.#notes, sources };
  }

  /** A handle in a process that has just started, and has seen nothing of this library. */
  openInNewProcess(): Library {
    return this.open(this.#attach(this.workspace.id, this.workspace.sources));
  }

  /** One more handle on this library, as another computer would have. */
  open(workspace = this.workspace): Library {
    const library = inProcessLibrary(
      workspace,
      'memory',
      async () => {},
      (use) => use(toyMedia()),
    );
    const listPresent = async () => {
      const versions = this.records().flatMap((photo) => photo.versions);
      return new Set(
        versions.filter(({ id, size }) => this.bytesOf(id)?.length === size).map(({ id }) => id),
      );
    };
    return { ...library, listPresent };
  }

  /** Past this many stored bytes, staging fails with `library-full`. `Infinity` lifts the limit. */
  setCapacity(bytes: number): void {
    this.#content.capacity = bytes;
  }

  get isFull(): boolean {
    return this.#content.capacity === 0;
  }

  get used(): number {
    return this.#content.used;
  }

  /** A backup of records and bytes. Take it, and roll back, while no call is under way. */
  snapshot(): LibrarySnapshot {
    return {
      tables: this.#metadata.tables.copy(),
      log: this.#log.appended,
      objects: new Map(this.#content.objects),
    };
  }

  rollBack({ tables, log, objects }: LibrarySnapshot): void {
    this.#metadata.tables = tables.copy();
    this.#log.appended = log;
    this.#content.objects = new Map(objects);
  }

  /** Puts an older database back, or else an empty one, and leaves the log and the bytes as they are. */
  replaceDatabase(snapshot?: LibrarySnapshot): void {
    this.#metadata.tables = snapshot?.tables.copy() ?? new Tables();
  }

  /** Past this many more appends, the log refuses them. `Infinity` lifts the limit. */
  limitLog(appends: number): void {
    this.#log.room = appends;
  }

  loseLog(): void {
    this.#log.appended = [];
  }

  /** Harms a version's stored bytes without telling the library. Does nothing if it has none. */
  damage(versionId: string, how: Damage): void {
    const object = this.#objectOf(versionId);
    const bytes = this.#content.objects.get(object);
    const spoilt = bytes && spoil(bytes, how);
    if (spoilt) this.#content.objects.set(object, spoilt);
    else this.#content.objects.delete(object);
  }

  /** What storage holds for a version right now, unverified. */
  bytesOf(versionId: string): Uint8Array | undefined {
    return this.#content.objects.get(this.#objectOf(versionId));
  }

  /** Every photo as the library has recorded it, not as it presents it. */
  records(): PhotoRecord[] {
    return [...this.#tables.photos.values()].map(({ photo }) => photo);
  }

  /** The objects that are in storage and that a version refers to. */
  publishedObjects(): Set<string> {
    const named = [...this.#tables.manifests.values()].flat().map(({ object }) => object);
    return new Set(named.filter((object) => this.#content.objects.has(object)));
  }

  /** Everything in storage, published or not. */
  storedBytes(): Uint8Array[] {
    return [...this.#content.objects.values()];
  }

  get #tables() {
    return this.#committed ?? this.#metadata.tables;
  }

  #objectOf(versionId: string): string {
    return this.#tables.manifests.get(versionId)?.[0]?.object ?? '';
  }
}
