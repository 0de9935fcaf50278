// Second copies, as both fronts show them.

import type { CopyKind } from './copy-kind.ts';
import type { Tally } from './ipc/call.ts';

export interface CopyState {
  /** Its location, until a copy that an earlier release made has first been seen. */
  id: string;
  kind: CopyKind;
  location: string;
  /** The disk or the host. Null while it is away, and where that cannot be told. */
  device: string | null;
  /** Whether it answered just now. If not, the rest is as of when it last did. */
  here: boolean;
  /** Why it is away, and the way forward. */
  problem: string | null;
  /** What it shares a disk with: the library, or a copy earlier in the list. */
  sameDiskAs: 'library' | 'copy' | null;
  /** Whether it is one more place for what it holds. */
  counts: boolean;
  /** Whether it also keeps the photos that are only in an archive. */
  archives: boolean;
  /** Of the library's files, leaving aside trashed ones that no preview stands on. */
  held: Tally;
  lacks: Tally;
  complete: boolean;
  /** When an update last ended with nothing lacking. */
  completedAt: number | null;
  /** When it was last reread in full. */
  verifiedAt: number | null;
}

/** A copy that stays listed after a change of library, and is not updated until the library is changed back. */
export interface UnusedCopy {
  id: string;
  kind: CopyKind;
  location: string;
  why: 'other-library' | 'is-library';
}

/** What opens a copy that is not a folder. */
export type CopySecret =
  { token: string } | { endpoint: string; region: string; accessKey: string; secretKey: string };

export interface UpdatedCopy {
  id: string;
  location: string;
  copied: number;
  size: number;
  failed: { album: string; name: string; reason: string }[];
  /** Why it did not begin, or ended early. */
  problem: string | null;
}
