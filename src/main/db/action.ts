// Actions as jobs store them. A field that a release has stored keeps its name.

import type { QuarantineKind } from '../../shared/decisions.ts';
import type { Place } from '../../shared/library.ts';
import type { Album, Mode, PhoneFile } from '../../shared/phone.ts';
import type { Pin, UnapprovedState } from '../../shared/photo.ts';
import type { PlannedAction, Unworded } from '../../shared/plan.ts';
import type { Reason } from '../../shared/reasons.ts';
import type { Asset } from './asset-table.ts';

/** Corrects the index, and the library's names and pins. No bytes move. */
export interface RecordAction extends Unworded<PlannedAction> {
  kind: 'link' | 'rename' | 'markPreview' | 'markOrphaned';
  file: PhoneFile;
  asset: Asset;
  /** The path it had before a rename. */
  from?: string;
  move?: { photoId: string; from: Place; to: Place };
  /** An album for the photo to be in as well. */
  join?: { photoId: string; album: string; name?: string };
  pin?: Pin;
  /** The preview that this original has displaced. */
  unpin?: { versionId: string; previewSha256: string };
}

interface Sending extends Unworded<PlannedAction> {
  file: PhoneFile;
  libraryAlbum: string;
  /** The photo's capture time completes `libraryAlbum`. It is known only once the file has been pulled. */
  dated?: Album['dated'];
  /** Whether the hash taken on the way may be cached. */
  trusted: boolean;
}

export interface UploadAction extends Sending {
  kind: 'upload';
  /** Null for a new file, which is hashed as it is pulled. */
  sha256: string | null;
  /** A damaged version that these bytes repair. */
  heals?: string;
  /** The version that MTP gave for this file. These bytes become current, and it stays in the history. */
  completes?: string;
  /** A person asked for this very content, stamped or deleted though it may be. */
  deliberate?: boolean;
  /** It is stored as an unapproved edit of this version, and not as a photo. */
  edit?: { of: string; state: UnapprovedState };
  /** It is a sidecar of this file. A photo that the same run uploads has no id yet. */
  sidecarOf?: { path: string; photoId?: string };
}

export interface ReplaceAction extends Sending {
  kind: 'replace';
  sha256: string;
  /** The base version. */
  versionId: string;
}

export interface Finding {
  kind: QuarantineKind;
  evidence: Reason;
  versionId: string | null;
}

export interface QuarantineAction extends Unworded<PlannedAction> {
  kind: 'quarantine';
  file: PhoneFile;
  sha256: string;
  finding: Finding;
}

export interface TrashAction extends Unworded<PlannedAction> {
  kind: 'trash';
  photoId: string;
  versionId: string;
  /** Every vanished file that belonged to the photo. */
  vanished: Asset[];
  /** Where a photo can be in many albums: those it leaves. It goes to the trash only from its last. */
  leaves?: string[];
  /** It was shown as staying in another album, so it must not go to the trash. */
  stays?: boolean;
}

/** The JPEG that was taken with a raw file. `identity` is null where its upload is the first to hash it. */
export interface Twin {
  path: string;
  identity: string | null;
}

export interface OffloadAction extends Unworded<PlannedAction> {
  kind: 'offload';
  file: PhoneFile;
  /** Null where the upload that it depends on is the first to hash the file. */
  sha256: string | null;
  previewPath: string;
  /** No preview is made: this file stays, and nothing else. */
  twin?: Twin;
  /** It was a favourite when the plan was made. */
  starred?: boolean;
  /** The hash of its own exact preview, where that is already at `previewPath`. */
  earlierPreview?: string;
  /** The keep rule, where the capture time is known only once the upload is done. */
  keepDays?: number;
  /** It is skipped once its volume has this many bytes free. */
  untilFree?: number;
  mode: Mode;
}

/** Puts a library version on the phone. */
interface Fetching extends Unworded<PlannedAction> {
  versionId: string;
  mtime: number;
  asset: Asset;
}

export interface RestoreAction extends Fetching {
  kind: 'restore';
  /** The file that is replaced, and its hash. A raw file that left nothing has neither. */
  file?: PhoneFile;
  sha256?: string;
  /** That file is no exact preview, so it is stored in the library first. */
  rescue?: boolean;
  /** The original is already beside it, so only the preview goes. */
  originalPresent?: boolean;
  /** It was a favourite when the plan was made. */
  starred?: boolean;
}

export interface DownloadAction extends Fetching {
  kind: 'download';
  /**
   * A preview goes to `path`, and `size` is an estimate. `asset` is then the original as a restore would bring it.
   * With `orOriginal`, that is small enough to go itself if it gives no preview.
   */
  preview?: { mode: Mode; orOriginal: boolean };
  /** Another version of the same photo, which the file at this path is and which gives way. */
  outdated?: { versionId: string; sha256: string };
}

/** A planned action with what it expects on both sides. Jobs store it as JSON. */
export type Action =
  | RecordAction
  | UploadAction
  | ReplaceAction
  | QuarantineAction
  | TrashAction
  | OffloadAction
  | RestoreAction
  | DownloadAction;
