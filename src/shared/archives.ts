// Archives: folder trees that a person already has, catalogued where they lie.

import type { Tally } from './ipc/call.ts';
import type { Reason } from './reasons.ts';
import type { Place } from './status.ts';

export interface ArchiveEntry {
  id: string;
  location: string;
  /** The album that its folders go under. With null they are albums at the top of the library. */
  album: string | null;
}

/** Why a file in an archive is not catalogued. */
export type Skip =
  | 'sidecar'
  | 'other'
  /** A symbolic link, a device or the like. */
  | 'link'
  | 'misnamed'
  | 'empty'
  | 'preview'
  | 'unreadable'
  | 'being-written'
  /** It has taken a catalogued file's place, and looks like damage rather than an edit. */
  | 'altered';

/** Why a folder in an archive is not entered. What was catalogued under it stays as it is. */
export type FolderSkip = 'unreadable-folder' | 'unmounted' | 'loop' | 'library';

export interface NotCovered {
  /** From the top of the archive. */
  path: string;
  reason: Skip | FolderSkip;
}

/** A catalogued file whose bytes are no longer at its path. */
export interface Loss {
  path: string;
  kind: 'vanished' | 'altered';
  sha256: string;
}

export interface ArchiveState extends ArchiveEntry {
  /** False while it is away, which `problem` explains. */
  here: boolean;
  problem: string | null;
  /** When a scan last ended. */
  scannedAt: number | null;
  /** When a scan that read every file last began. */
  verifiedAt: number | null;
  /** False until a scan has ended, and after one that was cut short. */
  complete: boolean;
  /** Catalogued files, duplicates included. */
  files: Tally;
  /** Files and folders, by reason. */
  notCovered: Partial<Record<NotCovered['reason'], number>>;
  vanished: number;
  altered: number;
}

/** What one scan did, in files. */
export interface ScanTally {
  /** Those that were hashed. */
  read: Tally;
  /** New photos. */
  added: number;
  /** Further files of photos that the library knew. */
  duplicates: number;
  moved: number;
  edited: number;
  /** Paths that no longer have what they had, for whatever reason. */
  departed: number;
}

/** One file of an archive, as it concerns one content. */
export interface ArchivedFile {
  archiveId: string;
  location: string;
  /** `present` is at the size and mtime that it had when it was hashed. */
  state: 'present' | 'changed' | 'missing' | 'away';
  hashedAt: number;
  device: string | null;
}

export interface Scanned extends ArchiveState, ScanTally {}

/** A fresh look at every archive, and at each version that the library has no copy of and has not deleted. */
export interface ArchiveSurvey {
  archives: (ArchiveState & {
    /** Versions whose files it has, and that could not be seen. */ unseen: number;
  })[];
  /** The ids of those versions whose files are there as catalogued, */
  present: string[];
  /** of those whose files are away or have changed since the last scan, */
  unseen: string[];
  /** and of those whose files are known to be gone. */
  lost: string[];
}

export interface LostFile extends Loss {
  photoId: string | null;
  /** The places that have its original. A phone is given by its name, as it was last seen. */
  keptIn: Pick<Place, 'kind' | 'location'>[];
}

export interface Recovered {
  photoId: string;
  album: string;
  name: string;
  recovered: boolean;
  /** Its file under the library's `Albums/`, from where a person can copy it back. */
  file: string | null;
  because: Reason;
  reason: string;
}

/** Whether a scan has left something for a person to look into. */
export function needsAttention({ here, vanished, altered, notCovered }: ArchiveState): boolean {
  return !here || vanished + altered + unreadIn(notCovered) > 0;
}

/** Files and folders that may hold photos, and could not be read. */
export function unreadIn(notCovered: ArchiveState['notCovered']): number {
  const reasons = ['unreadable', 'unreadable-folder', 'unmounted', 'misnamed', 'being-written'] as const;
  return reasons.reduce((sum, reason) => sum + (notCovered[reason] ?? 0), 0);
}
