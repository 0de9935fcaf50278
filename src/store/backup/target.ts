import type { AlbumChange } from '../../shared/library.ts';
import type { PhotoRecord } from '../core/records.ts';
import type { Supplier } from './source.ts';

/** How a photo stands in a target, before anything is sent. */
export interface Survey {
  /** The versions whose bytes it has. */
  held: { versionId: string; sha256: string; size: number }[];
  /** The ids of the versions whose bytes it needs. */
  lacking: string[];
  /** Whether nothing is lacking, and its record needs no change either. */
  isCurrent: boolean;
}

/** What became of a version whose bytes were lacking. */
export type Outcome =
  | { kind: 'copied'; versionId: string; sha256: string; size: number }
  | { kind: 'lost'; versionId: string; reason: string };

/** What photos are copied into: a workspace in this process, or one on a server. */
export interface PhotoTarget {
  /** How many photos are worth having under way, where that is more than usual. */
  readonly photosAtOnce?: number;
  /** With `thorough`, bytes that it has are rehashed. Otherwise they are checked for presence and size. */
  survey(photos: PhotoRecord[], thorough: boolean): Promise<Survey[]>;
  /**
   * Makes it hold a photo: bytes first, then the record. Resolves with null, and records nothing, if it has the
   * photo's head as the head of another, or other bytes under one of its versions' ids.
   */
  receive(photo: PhotoRecord, survey: Survey, supplier: Supplier): Promise<Outcome[] | null>;
  /** Records those that it lacks. They move no photo: each photo's own record says where it is. */
  receiveAlbumChanges(changes: AlbumChange[]): Promise<void>;
}
