import type { Content } from '../../media/media.ts';
import type { AlbumChange } from '../../shared/library.ts';
import type {
  ArchivedVersion,
  Block,
  Change,
  Clock,
  Operation,
  PendingState,
  PhotoRecord,
  Policy,
  Range,
  WorkspaceSettings,
} from './records.ts';

/** One workspace's records, as of one moment. */
export interface Records {
  settings(): Promise<WorkspaceSettings>;
  policy(): Promise<Policy>;
  clock(): Promise<Clock>;
  /** Up to this position, the log and the records are known to hold the same changes. */
  logged(): Promise<number>;
  photo(photoId: string): Promise<PhotoRecord | undefined>;
  photoOf(versionId: string): Promise<PhotoRecord | undefined>;
  /** Those that have a version with this content. */
  photosWith(sha256: string): Promise<PhotoRecord[]>;
  /** A page of the archived versions that are not purged, and are or are not damaged, by id. */
  archivedVersions(after: string, damaged: boolean): Promise<ArchivedVersion[]>;
  /** The position of a photo's latest change. */
  positionOf(photoId: string): Promise<number | undefined>;
  /** Photos by the position of their latest change. */
  changedAfter(position: number, limit: number): Promise<{ position: number; photo: PhotoRecord }[]>;
  /** In no order, each with the position at which it was added here. */
  albumChangesAfter(position: number): Promise<{ position: number; change: AlbumChange }[]>;
  change(position: number): Promise<Change | undefined>;
  lastChange(): Promise<Change | undefined>;
  operation(operationId: string): Promise<Operation | undefined>;
  /** Those that made or healed this version. */
  operationsOf(versionId: string): Promise<Operation[]>;
  /** Ids of the versions that went to the trash at or before this time and are still there. */
  trashedBy(time: number): Promise<string[]>;
  blocks(versionId: string): Promise<readonly Block[]>;
  /** Whether any version has a block in this object. */
  isPublished(object: string): Promise<boolean>;
  /** A block with this hash: a loose one (`versionId` null), or else one of an undamaged version. */
  findBlock(sha256: string): Promise<{ block: Block; versionId: string | null } | undefined>;
  /** The objects that hold loose blocks. */
  looseObjects(): Promise<string[]>;
  isPending(object: string): Promise<boolean>;
  pendingObjects(state: PendingState): Promise<string[]>;
}

export interface Transaction extends Records {
  setPolicy(policy: Policy): Promise<void>;
  setClock(clock: Clock): Promise<void>;
  setLogged(position: number): Promise<void>;
  /** Appends a change to no photo, at a position beyond `past`. */
  advance(mark: string, past?: number): Promise<Change>;
  /** Saves the photo, which takes over any version it lists, and appends a change with this mark. */
  publish(photo: PhotoRecord, mark: string): Promise<Change>;
  /** Saves it, and appends a change with this mark. */
  addAlbumChange(change: AlbumChange, mark: string): Promise<void>;
  addOperation(operation: Operation): Promise<void>;
  addBlocks(versionId: string, blocks: readonly Block[]): Promise<void>;
  removeBlocks(versionId: string): Promise<void>;
  /** Records a block that was uploaded by itself, in place of any other loose one with its hash. */
  addLooseBlock(block: Block): Promise<void>;
  removeLooseBlock(object: string): Promise<void>;
  /** Records the intent to remove an object. */
  release(object: string): Promise<void>;
  /** Takes an object off the pending list, and says how it was on it. */
  takePending(object: string): Promise<PendingState | undefined>;
}

/** One workspace's metadata. `work` awaits nothing but the records it is given. */
export interface MetadataStore {
  read<T>(work: (records: Records) => Promise<T>): Promise<T>;
  /** All or nothing, one at a time across every process, and durable by the time it resolves. */
  write<T>(work: (transaction: Transaction) => Promise<T>): Promise<T>;
  /** Records that an object is about to be written. A power cut may undo this, which only leaks the object. */
  addStaged(object: string): Promise<void>;
  /** Forgets a pending object that has been removed. */
  removePending(object: string): Promise<void>;
}

/** Metadata that is also kept in a log beside the bytes, from which it can be rebuilt. */
export interface LoggedMetadata extends MetadataStore {
  /** Catches up with the log, and adds what the log lacks. `thorough` reads the log from its start. */
  reconcile(thorough?: boolean): Promise<void>;
}

/** One workspace's log: lines of text that are only ever added to. */
export interface LogStore {
  /** Durable by the time it resolves. `position` is the highest that these lines record. */
  append(position: number, lines: string): Promise<void>;
  /** Every line at or after this position, and perhaps some before, in batches. */
  read(from: number): AsyncIterable<string>;
  /** Throws `library-full` unless this many bytes leave the room that making room takes. */
  assertRoom?(size: number): void;
}

export interface Written {
  /** Null where the bytes are no longer at hand, as in a bucket. */
  content: Content | null;
  /** Resolves once the object would survive a power cut. */
  durable(): Promise<void>;
}

/** Gives a file block by block. It may put each in `scratch`, in the place of the one before. */
export type BlockReader = (scratch?: Uint8Array) => AsyncIterable<Uint8Array>;

/** One workspace's bytes. An object is written once, under a name that is never used again. */
export interface ContentStore {
  /** Keeps nothing if it fails. What `bytes` throws comes out unchanged. */
  put(object: string, bytes: AsyncIterable<Uint8Array>, size: number): Promise<Written>;
  /**
   * A faster `put`, for whole blocks that can be read into the store's own buffer. It may call `read` twice.
   * With `uncached`, it writes past the system's cache where it can.
   */
  putBlocks?(object: string, read: BlockReader, size: number, uncached: boolean): Promise<Written>;
  /** Rejects with `damaged` if the store is there but the object is missing or of another size. May use `scratch` for the bytes. */
  read(range: Range, scratch?: Uint8Array): Promise<Uint8Array>;
  /** Reads and hashes many objects of one block each, faster than `read` would. Null for any that only `read` can judge. */
  hashAll?(objects: readonly Pick<Range, 'object' | 'objectSize'>[]): Promise<(string | null)[]>;
  /** Rejects with `damaged` if the store is there but the object is missing. */
  lend<T>(object: string, use: (content: Content) => Promise<T>): Promise<T>;
  /** Succeeds if it is already gone. */
  remove(object: string): Promise<void>;
  /** Every object's name, in batches. */
  list(): AsyncIterable<string[]>;
  /** If storage is full, frees the little room that recording a deletion takes. */
  releaseReserve?(): void;
}

export interface MeasuredContent extends ContentStore {
  /** 0 if it is gone. */
  sizeOf(object: string): Promise<number>;
  /** Leaves out those that are gone. */
  sizesOf(objects: readonly string[]): Promise<Map<string, number>>;
}
