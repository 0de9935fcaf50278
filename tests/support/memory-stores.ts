import { AlbumenError } from '../../src/shared/errors.ts';
import type { AlbumChange } from '../../src/shared/library.ts';
import { UNREAD_CLOCK } from '../../src/store/core/clock.ts';
import { without } from '../../src/store/core/merge.ts';
import { damage } from '../../src/store/core/read.ts';
import type {
  Block,
  Change,
  Clock,
  Operation,
  PendingState,
  PhotoRecord,
  Policy,
  Range,
} from '../../src/store/core/records.ts';
import type {
  ContentStore,
  LogStore,
  MetadataStore,
  Records,
  Transaction,
} from '../../src/store/core/stores.ts';

const FIRST_POLICY: Policy = { retentionDays: null };

/** Values are never changed in place, so a copy of the maps is a snapshot. */
export class Tables implements Transaction {
  columns = new Map<'policy' | 'clock' | 'logged' | 'last', unknown>();
  pending = new Map<string, PendingState>();
  photos = new Map<string, { position: number; photo: PhotoRecord }>();
  albumChanges = new Map<string, { position: number; change: AlbumChange }>();
  owners = new Map<string, string>();
  changes = new Map<number, Change>();
  operations = new Map<string, Operation>();
  manifests = new Map<string, readonly Block[]>();
  loose = new Map<string, Block>();
  #undo: (() => void)[] = [];

  copy(): Tables {
    const maps = Object.entries(this).map(([name, map]) => [name, new Map(map)]);
    return Object.assign(new Tables(), Object.fromEntries(maps));
  }

  async atomically<T>(work: (transaction: Transaction) => Promise<T>): Promise<T> {
    this.#undo = [];
    try {
      return await work(this);
    } catch (error) {
      for (const undo of this.#undo.reverse()) undo();
      throw error;
    }
  }

  #set<K, V>(map: Map<K, V>, key: K, value: V | undefined) {
    const put = (each: V | undefined) => (each === undefined ? map.delete(key) : map.set(key, each));
    const before = map.get(key);
    this.#undo.push(() => put(before));
    put(value);
  }

  #versions() {
    return [...this.photos.values()].flatMap(({ photo }) => photo.versions);
  }

  async settings() {
    return { name: 'memory', retentionDays: (await this.policy()).retentionDays };
  }
  async policy() {
    return (this.columns.get('policy') ?? FIRST_POLICY) as Policy;
  }
  async clock() {
    return (this.columns.get('clock') ?? UNREAD_CLOCK) as Clock;
  }
  async logged() {
    return (this.columns.get('logged') ?? 0) as number;
  }
  get #last() {
    return (this.columns.get('last') ?? 0) as number;
  }
  async isPending(object: string) {
    return this.pending.has(object);
  }
  async pendingObjects(state: PendingState) {
    return [...this.pending.keys()].filter((object) => this.pending.get(object) === state);
  }
  async photo(photoId: string) {
    return this.photos.get(photoId)?.photo;
  }
  async photoOf(versionId: string) {
    return this.photos.get(this.owners.get(versionId) ?? '')?.photo;
  }
  async photosWith(sha256: string) {
    const all = [...this.photos.values()].map(({ photo }) => photo);
    return all.filter(({ versions }) => versions.some((version) => version.sha256 === sha256));
  }
  async archivedVersions(after: string, damaged: boolean) {
    return this.#versions()
      .filter(
        (each) => each.archived && each.damaged === damaged && each.id > after && each.state !== 'purged',
      )
      .sort((a, b) => (a.id < b.id ? -1 : 1));
  }
  async positionOf(photoId: string) {
    return this.photos.get(photoId)?.position;
  }
  async changedAfter(position: number, limit: number) {
    if (position >= this.#last) return [];
    const changed = [...this.photos.values()].filter((each) => each.position > position);
    return changed.sort((a, b) => a.position - b.position).slice(0, limit);
  }
  async albumChangesAfter(position: number) {
    return [...this.albumChanges.values()].filter((each) => each.position > position);
  }
  async change(position: number) {
    return this.changes.get(position);
  }
  async lastChange() {
    return this.changes.get(this.#last);
  }
  async operation(operationId: string) {
    return this.operations.get(operationId);
  }
  async operationsOf(versionId: string) {
    return [...this.operations.values()].filter((each) => each.versionId === versionId);
  }
  async trashedBy(time: number) {
    const due = this.#versions().filter(
      ({ state, trashedAt }) => state === 'trashed' && Number(trashedAt) <= time,
    );
    return due.map(({ id }) => id);
  }
  async blocks(versionId: string) {
    return this.manifests.get(versionId) ?? [];
  }
  async isPublished(object: string) {
    return this.manifests.values().some((blocks) => blocks.some((block) => block.object === object));
  }
  async findBlock(sha256: string) {
    const loose = this.loose.get(sha256);
    if (loose) return { block: loose, versionId: null };
    for (const { id, damaged } of this.#versions()) {
      const block = this.manifests.get(id)?.find((each) => each.sha256 === sha256);
      if (block && !damaged) return { block, versionId: id };
    }
    return undefined;
  }
  async looseObjects() {
    return [...this.loose.values()].map(({ object }) => object);
  }

  async setPolicy(policy: Policy) {
    this.#set(this.columns, 'policy', policy);
  }
  async setClock(clock: Clock) {
    this.#set(this.columns, 'clock', clock);
  }
  async setLogged(position: number) {
    this.#set(this.columns, 'logged', position);
  }
  async release(object: string) {
    this.#set(this.pending, object, 'released');
  }
  async takePending(object: string) {
    const state = this.pending.get(object);
    this.#set(this.pending, object, undefined);
    return state;
  }
  async advance(mark: string, past = 0) {
    return this.#addChange(mark, past);
  }
  async addAlbumChange(change: AlbumChange, mark: string) {
    this.#set(this.albumChanges, change.id, { position: this.#addChange(mark, 0).position, change });
  }
  #addChange(mark: string, past: number) {
    const change = { position: Math.max(this.#last, past) + 1, mark };
    this.#set(this.changes, change.position, change);
    this.#set(this.columns, 'last', change.position);
    return change;
  }
  async publish(photo: PhotoRecord, mark: string) {
    const { position } = this.#addChange(mark, 0);
    this.#set(this.photos, photo.id, { position, photo });
    for (const { id } of photo.versions) {
      const owner = this.photos.get(this.owners.get(id) ?? photo.id);
      if (owner && owner.photo.id !== photo.id) {
        this.#set(this.photos, owner.photo.id, { ...owner, photo: without(owner.photo, id) });
      }
      this.#set(this.owners, id, photo.id);
    }
    return { position, mark };
  }
  async addOperation(operation: Operation) {
    this.#set(this.operations, operation.id, operation);
  }
  async addBlocks(versionId: string, blocks: readonly Block[]) {
    this.#set(this.manifests, versionId, blocks);
  }
  async removeBlocks(versionId: string) {
    this.#set(this.manifests, versionId, undefined);
  }
  async addLooseBlock(block: Block) {
    this.#set(this.loose, block.sha256, block);
  }
  async removeLooseBlock(object: string) {
    for (const block of this.loose.values()) {
      if (block.object === object) this.#set(this.loose, block.sha256, undefined);
    }
  }
}

export class MemoryMetadata implements MetadataStore {
  tables = new Tables();
  #last: Promise<unknown> = Promise.resolve();

  read<T>(work: (records: Records) => Promise<T>): Promise<T> {
    const result = this.#last.then(() => work(this.tables));
    this.#last = result.catch(() => {});
    return result;
  }

  write<T>(work: (transaction: Transaction) => Promise<T>): Promise<T> {
    return this.read(() => this.tables.atomically(work));
  }

  addStaged(object: string) {
    return this.read(async () => void this.tables.pending.set(object, 'staged'));
  }

  removePending(object: string) {
    return this.read(async () => void this.tables.pending.delete(object));
  }
}

export class MemoryLog implements LogStore {
  appended: readonly { position: number; lines: string }[] = [];

  room = Infinity;

  async append(position: number, lines: string) {
    if (this.room-- <= 0) throw new AlbumenError('library-full', 'The log is full.', 'Make room.');
    this.appended = [...this.appended, { position, lines }];
  }

  async *read(from: number) {
    yield this.appended.flatMap(({ position, lines }) => (position >= from ? lines : [])).join('');
  }
}

export class MemoryContent implements ContentStore {
  objects = new Map<string, Uint8Array>();
  capacity = Infinity;

  get used() {
    return this.objects.values().reduce((sum, bytes) => sum + bytes.length, 0);
  }

  async put(object: string, chunks: AsyncIterable<Uint8Array>, size: number) {
    const content = Buffer.concat(await Array.fromAsync(chunks));
    if (this.capacity < Infinity && this.used + size > this.capacity) {
      throw new AlbumenError('library-full', 'The library is full.', 'Make room and try again.');
    }
    this.objects.set(object, content);
    return { content, durable: async () => {} };
  }

  async read({ object, objectSize, offset, size }: Range) {
    const bytes = this.#get(object);
    if (bytes.length !== objectSize) throw damage(`has ${bytes.length} bytes instead of ${objectSize}`);
    return Buffer.from(bytes.subarray(offset, offset + size));
  }

  async lend<T>(object: string, use: (content: Uint8Array) => Promise<T>) {
    return use(this.#get(object));
  }

  async remove(object: string) {
    this.objects.delete(object);
  }

  async *list() {
    yield [...this.objects.keys()];
  }

  #get(object: string) {
    const bytes = this.objects.get(object);
    if (!bytes) throw damage('is missing');
    return bytes;
  }
}
