import type { CopyKind } from '../../shared/copy-kind.ts';
import type { CopiedPhotos } from '../../store/backup/copy-photos.ts';
import type { Library } from './library.ts';

/** What a copy is made from: a library of any kind. */
export type CopySource = Pick<Library, 'id' | 'location' | 'changes' | 'read' | 'storage' | 'notes'>;

export type CopyFailure = CopiedPhotos['failed'][number];

export interface UpdateOptions {
  /** Only these photos, with all their versions. Otherwise the whole library. */
  photoIds?: readonly string[];
  /** Whether what the copy already has is hashed again, or only checked for presence and size. */
  thorough?: boolean;
  /** With false, photos that are only in an archive are left out. */
  archives?: boolean;
  signal?: AbortSignal;
  /** In photos. */
  onProgress?(done: number, total: number): void;
  /** Contents that have just been hashed and are durable in the copy. They stay so if the update then fails. */
  onHashed?(sha256s: string[]): void;
}

/**
 * A replica of the library somewhere else. Any method rejects with `copy-unavailable` if the copy is missing,
 * unreachable, full or no longer the same one: it is then away, and is never begun again.
 */
export interface SecondCopy {
  /** Its own, which is not the library's. */
  readonly id: string;
  readonly kind: CopyKind;
  /** A folder or a URL, for people to read. Holds no secret. */
  readonly location: string;
  /** The disk or the host that it is on, to compare with the library's. Null where that cannot be told. */
  readonly device: string | null;

  /**
   * Copies what is lacking, and what has been found damaged there. A version that the library has purged keeps
   * its bytes for 30 days. Rejects with the library's own error if the library is away.
   */
  update(library: CopySource, options?: UpdateOptions): Promise<CopiedPhotos>;

  /**
   * The SHA-256 of each content that is there now at its size, and has not been found damaged; only among
   * these, if given. Hashes nothing.
   */
  holds(sha256s?: readonly string[]): Promise<Set<string>>;

  /** A content's bytes from storage itself. Throws `damaged`, at the latest at their end, if absent or altered. */
  read(sha256: string): AsyncIterable<Uint8Array>;

  close(): Promise<void>;
}
