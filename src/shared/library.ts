// What is asked of a library, and what it answers.

import type { FolderReport } from './albums-folder.ts';
import type { CaptureTime, Photo, UnapprovedState } from './photo.ts';

export type { Place } from './photo.ts';

/** With no `from` it creates an album, with no `to` it removes one, and with both it renames or moves one. */
export interface AlbumRequest {
  /** The same id is carried out at most once. */
  id: string;
  from: string | null;
  to: string | null;
}

/** What a person did to an album and its subalbums. These records are only ever added to. */
export interface AlbumChange extends AlbumRequest {
  ordinal: number;
}

export interface Changes {
  /** The present state of each photo changed since the cursor, tombstones included. */
  photos: Photo[];
  cursor: string;
  more: boolean;
  /** The cursor was absent, expired or from a history since rolled back: the feed starts over. */
  reset: boolean;
  /** On the last page: every change ever made to albums, oldest first, if there is any. */
  albumChanges?: AlbumChange[];
}

export type Destination =
  | ({ kind: 'photo'; album: string; name: string } & CaptureTime)
  /** A null `captured` keeps the photo's date. A `baseVersion` that is not current makes a conflict. */
  | { kind: 'version'; photoId: string; baseVersion: string; captured: CaptureTime | null }
  /** The same, but it replaces nothing until it is approved. Needs the capability `waitingEdits`. */
  | {
      kind: 'edit';
      photoId: string;
      baseVersion: string;
      captured: CaptureTime | null;
      state: UnapprovedState;
    }
  /** Puts a damaged version's bytes back. Makes no new version. */
  | { kind: 'heal'; versionId: string };

export interface Commit {
  /** The same id always gives the same receipt and commits at most once. */
  operationId: string;
  destination: Destination;
  mtime: number;
  width: number | null;
  height: number | null;
  source: string;
  /** The file's own metadata gives its capture time. */
  datedByFile?: boolean;
  /** The phone's gallery marks it. Needs the capability `favourites`. */
  favourite?: boolean;
}

/** What a library shows with a version, and cannot give to an edit that replaces it. */
export interface LeftBehind {
  /** The names of the people whose faces are marked. */
  faces: string[];
  /** It was cropped, rotated or mirrored there. */
  edits: boolean;
}

export interface Receipt {
  /** As it is now. */
  photo: Photo;
  versionId: string;
  /** The SHA-256 of what the library stored, or null where it does not say. */
  checksum: string | null;
  conflict: boolean;
}

export interface EmptiedTrash {
  purged: number;
  /** Pinned versions, which stay in the trash. */
  spared: number;
  freed: number;
}

/** In bytes, on a disk where an original that leaves its phone is copied, so that `Albums/` does not share it. */
export interface ProtectionRoom {
  free: number;
  /** What the originals that still wait for their copy will take. */
  pending: number;
}

/** With what was found under `Albums/`, if anything. */
export interface Verified extends Verification {
  albumsFolder?: FolderReport;
}

export interface Verification {
  checked: number;
  size: number;
  damaged: { photoId: string; versionId: string; album: string; name: string; reason: string }[];
  /** Where there is damage that Albumen cannot mend: what a person must do. */
  advice?: string;
}
