import type { Content } from '../../media/media.ts';
import type { AlbumsMode } from '../../shared/albums-mode.ts';
import type {
  AlbumRequest,
  Changes,
  EmptiedTrash,
  LeftBehind,
  Place,
  ProtectionRoom,
  Receipt,
  Verification,
} from '../../shared/library.ts';
import type { CaptureTime, Photo, Pin, TrashReason } from '../../shared/photo.ts';
import type { AlbumTree } from '../../store/albums/album-tree.ts';
import type { FileSearch } from '../../store/albums/file-search.ts';
import type { Archives, ArchiveView } from '../../store/archive/archives.ts';
import type { Staged } from '../../store/core/commit.ts';
import type { Notes } from '../../store/core/notes.ts';
import type { Storage } from '../../store/storage.ts';
import type { Capabilities } from './capabilities.ts';

/** Two hashes of the same bytes, in hex. */
export interface Digests {
  sha1: string;
  sha256: string;
}

/** The files under `Albums/` and `Set aside/`, which can outlast the stored ones. */
export interface VisibleFiles {
  find: FileSearch;
  read(path: string): AsyncIterable<Uint8Array>;
}

/** `Albums/`, as a place where people save, add and move files. */
export type AlbumsFolder = Pick<AlbumTree, 'survey' | 'read' | 'note' | 'clear' | 'fileToEdit'>;

/**
 * Where originals live. Any method may reject with `library-unavailable`, `library-full` or `transient`.
 * A call that finds its precondition false rejects with `stale` and changes nothing; one that finds its
 * work already done succeeds, so every call can be repeated after a lost reply.
 */
export interface Library extends LibraryContent, LibraryCatalogue, LibraryLifecycle {
  /** Where it is a folder on this computer: the store itself, which a second copy takes every detail from. */
  readonly storage?: Storage;
  /** Where it is a folder on this computer that can be written to. */
  readonly albumsFolder?: AlbumsFolder;
  /** Where it can have archives. */
  readonly archives?: ArchiveView;
  /** The same, where they are this computer's to add and scan. */
  readonly ownArchives?: Archives;
  /** Where it can keep them: small texts, which hold phones' links for a new computer. */
  readonly notes?: Notes;
  close(): Promise<void>;
}

export interface LibraryInfo {
  readonly id: string;
  /** A folder or a URL, for people to read. */
  readonly location: string;
  readonly capabilities: Capabilities;
}

/** The bytes of versions: storing them and reading them back. */
export interface LibraryContent extends LibraryInfo {
  /** Takes in `size` bytes. If `bytes` throws, so does this, and nothing is kept. */
  stage(bytes: AsyncIterable<Uint8Array>, size: number): Promise<Staged>;

  /** What became of an operation whose reply was never seen; null if it did not commit. */
  receipt(operationId: string): Promise<Receipt | null>;

  /**
   * Trashes a version as `mismatched`. If it was current, the version it was based on is current again,
   * with the date the photo had; with none, the photo is in the trash.
   */
  discard(versionId: string): Promise<void>;

  /**
   * A version's bytes from storage itself, trashed or not. Missing or altered bytes throw `damaged`
   * before any of the bad block is given out, and mark the version so.
   */
  read(versionId: string): AsyncIterable<Uint8Array>;

  /**
   * Throws `damaged`, and marks the version so, unless its file is in storage at this size. Reads as little as
   * the library allows.
   */
  checkSize(versionId: string, size: number): Promise<void>;

  /** Where one pass can tell: the versions whose files are in storage at their size. Null where it cannot. */
  listPresent?(): Promise<Set<string> | null>;

  /** Lends the whole version to a decoder, unverified and without a copy where storage allows. */
  borrow<T>(versionId: string, use: (content: Content) => Promise<T>): Promise<T>;

  /** Where `borrow` would download it all: a version's bytes from `start` up to `end`. */
  slice?(versionId: string, start: number, end: number): Promise<Uint8Array>;

  /** Where the library makes pictures of its own: a small one, or null if it has none yet. */
  thumbnail?(versionId: string): Promise<Uint8Array | null>;

  /** Where photos are ordinary files on this computer: the path of this one, or null if it has none. */
  fileOf?(photoId: string): Promise<string | null>;

  /** Where photos are ordinary files on this computer. The result keeps its listing, so it serves one pass. */
  visibleFiles?(): VisibleFiles;

  /** Where the library records only SHA-1: gives each matching version its SHA-256, as a `read` does. */
  recognise?(digests: Digests[]): Promise<void>;

  /** Where it also shows files that it does not manage, which are no backup: whether one has this name and size. */
  hasExternal?(name: string, size: number): boolean;
}

/** The records: which photos there are, in which albums, and which version of each is current. */
export interface LibraryCatalogue extends LibraryInfo {
  /** One page of the change feed. */
  changes(cursor: string | null): Promise<Changes>;

  /** Changes the entry `from`, and no other. Stale unless the photo is live, and still has it. */
  move(photoId: string, from: Place, to: Place): Promise<void>;

  /** Where the library does not date photos itself. Stale unless the photo's date is still `from`. */
  redate?(photoId: string, from: CaptureTime, to: CaptureTime): Promise<void>;

  /**
   * Where a photo can be in several albums: adds a live one to one more. It has `name` there, if the library
   * `renames`. In an album that already holds it, nothing changes.
   */
  join?(photoId: string, album: string, name?: string): Promise<void>;

  /** With `join`: takes a photo out of these albums. False, with nothing changed, if no other holds it. */
  leave?(photoId: string, albums: string[]): Promise<boolean>;

  /**
   * Where the library keeps a tree of albums: records a change to one and its subalbums. A rename takes the
   * photos along, merging with any album that is there. A removal leaves them where they are.
   */
  changeAlbum?(request: AlbumRequest): Promise<void>;

  /**
   * Stale if the version is purged. With `live`, also unless it is current and undamaged; and it first does
   * what `protect` does. An archived version is first copied into the library, `live` or not.
   */
  pin(versionId: string, pin: Pin, options: { live: boolean }): Promise<void>;

  /** A pin is known by its phone and preview hash. */
  unpin(versionId: string, pin: Pick<Pin, 'phoneId' | 'previewSha256'>): Promise<void>;

  /**
   * Sends a photo, with all its versions, to the trash. Stale unless `versionId` is current; for the
   * reason `vanished`, also if any version is pinned or in conflict. Stale with a waiting edit, and
   * only `deleted` takes a declined one along.
   */
  trash(photoId: string, versionId: string, reason: TrashReason): Promise<void>;

  /** Sends a `previous` or `conflict` version to the trash. One that is pinned or in an archive becomes or stays `previous`. */
  retire(versionId: string, reason: TrashReason): Promise<void>;

  /**
   * Makes a version current, whether it is history, in conflict or trashed, and its photo live; the
   * one that was current becomes `previous`. Versions trashed along with the photo return with it.
   * Stale unless `headId` is the photo's `versionId`. Rereads the bytes first: may throw `damaged`.
   */
  promote(versionId: string, headId: string): Promise<Photo>;

  /**
   * Makes an unapproved edit current and retires its base as `replaced`, both or neither. If the base is no
   * longer current, the edit is in conflict instead. Changes no other version, and is stale for a deleted one.
   * Rereads the bytes first: may throw `damaged`.
   */
  approve(versionId: string): Promise<Photo>;

  /** Where `approve` cannot carry everything over: what would stay with this version. Null if nothing. */
  leftBehind?(versionId: string): Promise<LeftBehind | null>;

  /** Moves an edit between `waiting` and `declined`. Stale for a version that is neither. */
  setDeclined(versionId: string, declined: boolean): Promise<void>;

  /**
   * Moves a version that is not its photo's head, with its pins, into a new live photo of the same
   * albums and names. Rereads the bytes first: may throw `damaged`.
   */
  separate(versionId: string): Promise<Photo>;
}

/** How long stored files last, and what keeps them intact meanwhile. */
export interface LibraryLifecycle extends LibraryInfo {
  /** Purges those of these versions that are still in the trash and not pinned. */
  purge(versionIds: string[]): Promise<EmptiedTrash>;

  /** Days after which trashed versions are purged; null keeps them until the trash is emptied. */
  retention(): Promise<number | null>;
  setRetention(days: number | null): Promise<void>;

  /** Purges what has expired and reclaims storage that nothing has needed for a grace period. */
  cleanUp(): Promise<void>;

  /** Rereads every stored version, and sets or clears `damaged` on each. */
  verify(onProgress?: (done: number, total: number) => void): Promise<Verification>;

  /** Where photos are ordinary files on this computer: chooses what `Albums/` holds, and starts to convert it. */
  setAlbumsMode?(mode: AlbumsMode): Promise<void>;

  /** Where there is an `Albums/`: resolves once a save there, or in an archive, cannot harm this version. May throw `damaged`. */
  protect?(versionId: string): Promise<void>;

  /** The same in the background, for versions that have already left a phone. */
  protectLater?(versionIds: string[]): Promise<void>;

  /** Null where freeing a phone's space takes no room in the library. */
  protectionRoom?(): Promise<ProtectionRoom | null>;
}
