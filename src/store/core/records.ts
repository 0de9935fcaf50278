import type { CaptureTime, Pin, Place, TrashReason, Version, VersionState } from '../../shared/photo.ts';

/** Records are never changed in place, so a store may hand out the very objects it holds. */
export interface VersionRecord
  extends Readonly<Omit<Version, 'trash' | 'pins' | 'editOf' | 'locked'>>,
    Readonly<CaptureTime> {
  readonly baseId: string | null;
  readonly trashReason: TrashReason | null;
  readonly trashedAt: number | null;
  /** For a version trashed along with its photo, the state it takes when the photo comes back. */
  readonly returnsAs: Exclude<VersionState, 'current' | 'trashed' | 'purged'> | null;
  readonly pins: readonly Pin[];
  /** In a second copy's trash: when it learnt that the library had purged the version. */
  readonly purgeSeenAt?: number;
}

export type ArchivedVersion = Pick<VersionRecord, 'id' | 'sha256' | 'state'>;

/** A photo's date is that of its head version. */
export interface PhotoRecord {
  readonly id: string;
  readonly album: string;
  readonly name: string;
  /** Its entries in further albums. Absent if there is none. */
  readonly alsoIn?: readonly Place[];
  readonly versionId: string;
  readonly restores: number;
  /** The version it began with, if it was split off another photo. */
  readonly separatedWith: string | null;
  /** Oldest first. */
  readonly versions: readonly VersionRecord[];
}

/** Part of a stored object. */
export interface Range {
  readonly object: string;
  readonly objectSize: number;
  readonly offset: number;
  readonly size: number;
}

export interface Block extends Range {
  readonly sha256: string;
}

/** An empty file has one empty block. */
export interface Manifest {
  readonly sha256: string;
  readonly size: number;
  readonly blocks: readonly Block[];
}

export interface Operation {
  readonly id: string;
  readonly versionId: string;
  readonly conflict: boolean;
}

export interface Change {
  /** Counts up from 1 within a workspace, in the order of commit. */
  readonly position: number;
  /** Random, so that a history which was rolled back and grew again differs at this position. */
  readonly mark: string;
}

export interface Policy {
  readonly retentionDays: number | null;
}

export interface WorkspaceSettings extends Policy {
  readonly name: string;
}

/** A stretch of time that the library did not see pass. */
export interface Gap {
  readonly from: number;
  readonly to: number;
}

export interface Clock {
  /** What the clock said when the library last looked. */
  readonly readAt: number;
  /** Oldest first. */
  readonly gaps: readonly Gap[];
}

/** Why an object that no version uses may be removed: it awaits its commit, or has been given up. */
export type PendingState = 'staged' | 'released';
