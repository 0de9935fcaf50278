// Where originals are, and whether that is safe.

import type { Tally } from './ipc/call.ts';

export type PlaceState =
  /** The original's own bytes. */
  | 'original'
  | 'trashed'
  | 'damaged'
  /** The place does not hold it. */
  | 'missing'
  /** The place could not be looked at, so nothing is known of it now. */
  | 'away'
  | 'preview'
  /** The phone's file is another version of the photo. */
  | 'other-version'
  /** The phone's or the archive's file was the original, and has since been shrunk, edited or overwritten. */
  | 'changed';

/** The library, a second copy, or one file in an archive or on a phone, as it concerns one original. */
export interface Place {
  kind: 'library' | 'archive' | 'copy' | 'phone';
  /** Of the library, the copy or the phone. */
  id: string;
  name: string;
  /** A folder or a URL, or the file's path on the phone. */
  location: string;
  /** The disk, the host or the phone. Null where that cannot be told. */
  device: string | null;
  state: PlaceState;
  /** False if it could not be looked at just now. */
  current: boolean;
  /** When the bytes were last hashed there. Null if never, or not on record. */
  hashedAt: number | null;
  /** Whether it would keep the original once the phones are wiped. A copy on the library's own disk would not. */
  counts: boolean;
  /** Its bytes are known only as MTP gave them, and a phone may convert a file on the way. */
  overMtp?: true;
}

/** What an original's places in the library and its archives add up to. */
export type Stored = 'library' | 'archive' | 'unchecked' | 'lost';

export type ProblemKind =
  | 'library-away'
  | 'damaged'
  | 'orphaned'
  | 'phone-only'
  | 'quarantine'
  | 'albums-unstored'
  | 'albums-held'
  | 'albums-changes'
  | 'unreadable'
  | 'converted'
  | 'unlinked'
  | 'hidden'
  | 'unchecked'
  | 'unconfirmed'
  | 'too-few-copies'
  | 'copy-away'
  | 'copy-incomplete'
  | 'copy-same-disk'
  | 'copy-unused'
  | 'archive-lost'
  | 'archive-damaged'
  | 'archive-away'
  | 'archive-changed'
  | 'archive-vanished'
  | 'archive-unfinished'
  | 'archive-unread'
  | 'stale'
  | 'no-phone'
  | 'unplugged'
  | 'over-mtp'
  | 'edits'
  | 'deletions'
  | 'conflicts'
  | 'one-copy';

export interface Finding {
  kind: ProblemKind;
  /** Of files or originals, or 1 where it is about a whole place. */
  count: number;
  /** When this was seen. Null if never. */
  seenAt: number | null;
  phoneId?: string;
  /** The phone's name, or the copy's or the library's location. */
  place?: string;
  /** The cause, the folders concerned, or the number that `count` is measured against. */
  detail?: string;
}

export interface Problem extends Finding {
  message: string;
  nextStep: string;
}

export interface PhoneStatus {
  id: string;
  name: string;
  /** Whether it was looked at just now. If not, these are its files as of `checkedAt`. */
  current: boolean;
  checkedAt: number | null;
  syncedAt: number | null;
  /** Whether that look covered the whole phone. If not, `phoneOnly` is only a floor. */
  complete: boolean;
  /** Neither stored nor left out, in any folder. */
  phoneOnly: Tally;
  /** Originals on the phone that the library holds too. */
  both: Tally;
  /** Photos of its linked albums whose originals are on no phone. */
  libraryOnly: Tally;
  /** Previews whose originals are in the library. */
  previews: number;
  /** An estimate, with every keep rule set aside. */
  freeable: number;
  /** What a sync would offer. */
  actions: number;
}

export interface Status {
  /** There are no `problems`. */
  safe: boolean;
  checkedAt: number;
  /** Worst first. */
  problems: Problem[];
  /** What is worth doing or knowing, and loses nothing meanwhile. */
  advice: Problem[];
  /** Live photos, of which `archived` are only in archives. Null while it is away. */
  library: (Tally & { location: string; verifiedAt: number | null; archived?: number }) | null;
  phones: PhoneStatus[];
}

/** What may be shown of an earlier status. It gives no answer. */
export type Figures = Pick<Status, 'library' | 'phones'>;
