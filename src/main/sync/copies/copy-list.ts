import type { CopySecret, UnusedCopy } from '../../../shared/copies.ts';
import type { CopyKind } from '../../../shared/copy-kind.ts';
import type { CopySource, SecondCopy } from '../second-copy.ts';

export interface CopyEntry {
  /** Its location, while it is `unidentified`. */
  id: string;
  /** The first release kept only a folder's path. Such a copy gets its id when it is first seen. */
  unidentified?: boolean;
  libraryId: string;
  kind: CopyKind;
  location: string;
  /** Set if a person has told it to leave out the photos that are only in an archive. */
  withoutArchives?: boolean;
  /** As of when it was last here. */
  sameDiskAs: 'library' | 'copy' | null;
  completedAt: number | null;
  verifiedAt: number | null;
  /** When an update last began, whatever came of it. */
  triedAt: number | null;
}

/** Which second copies a person has chosen. That cannot be found out again, so it is kept outside the index. */
export interface CopyList {
  /** False in a process that only reads the home. */
  readonly writable: boolean;
  /** Those of every library, oldest first. The one in use takes up any that names no library. */
  entries(libraryId: string): CopyEntry[];
  /** In the place of the entry with the id `replaces`, or else last. */
  put(entry: CopyEntry, replaces: string): void;
  /** With its token or keys. */
  remove(entry: CopyEntry): void;
  open(entry: CopyEntry, library: CopySource): Promise<SecondCopy>;
  /** Opens the library's copy in a place that a person has just chosen, or begins one. Keeps the secret. */
  begin(location: string, library: CopySource, secret?: CopySecret): Promise<SecondCopy>;
  deviceOf(library: CopySource): string | null;
}

export interface SortedCopies {
  inUse: CopyEntry[];
  unused: UnusedCopy[];
}

/** Tells the library's own second copies from those that a change of library has left. */
export function sortCopies(list: CopyList, library: Pick<CopySource, 'id' | 'location'>): SortedCopies {
  const sorted: SortedCopies = { inUse: [], unused: [] };
  for (const entry of list.entries(library.id)) {
    const { id, libraryId, kind, location } = entry;
    const isLibrary = kind === 'server' ? id === library.id : location === library.location;
    if (!isLibrary && libraryId === library.id) sorted.inUse.push(entry);
    else sorted.unused.push({ id, kind, location, why: isLibrary ? 'is-library' : 'other-library' });
  }
  return sorted;
}
