export interface CaptureTime {
  /** Wall-clock time where the photo was taken, in ISO 8601 with no zone: `2023-10-06T19:25:15`. */
  takenAt: string;
  /** `+02:00`, where the file says. */
  takenOffset: string | null;
}

/** The library's record that a phone holds only a preview of a version. */
export interface Pin {
  phoneId: string;
  path: string;
  previewSha256: string;
  previewSize: number;
}

export type TrashReason =
  /** A person removed it in the library. */
  | 'deleted'
  /** Its file left the phone, and a person approved. */
  | 'vanished'
  /** An approved edit, or the other side of a conflict, took its place. */
  | 'replaced'
  /** An upload whose checksum did not match. */
  | 'mismatched'
  /** A degraded copy that Repair swapped for its original. */
  | 'degraded';

/**
 * A photo is live while one version is `current`. Trashing a photo trashes all its versions.
 * `previous` is history that has not been retired; a `purged` version is a tombstone with no bytes.
 */
export type VersionState = 'current' | 'previous' | 'conflict' | 'trashed' | 'purged';

export interface Version {
  id: string;
  state: VersionState;
  sha256: string;
  size: number;
  /** The file's own mtime, in whole seconds. */
  mtime: number;
  /** Upright pixels, where the format is understood. */
  width: number | null;
  height: number | null;
  /** Milliseconds, like every `…At` that is a number. */
  createdAt: number;
  /** The name of the phone it came from. */
  source: string;
  damaged: boolean;
  /** Set when `trashed` or `purged`. `expiresAt` is null with no retention, and for a pinned version. */
  trash: { reason: TrashReason; trashedAt: number; expiresAt: number | null } | null;
  pins: Pin[];
}

export interface Photo extends CaptureTime {
  id: string;
  /** Library albums are known by name. */
  album: string;
  name: string;
  /** The version that is current, or that was when the photo went to the trash. */
  versionId: string;
  /** Oldest first. */
  versions: Version[];
  /** How many times it has come back from the trash. */
  restores: number;
}

/** One version with the photo it belongs to. */
export interface Copy {
  photo: Photo;
  version: Version;
}

export function headOf(photo: Photo): Version {
  const head = photo.versions.find((version) => version.id === photo.versionId);
  if (!head) throw new Error(`Photo ${photo.id} lacks its version ${photo.versionId}`);
  return head;
}

export function isLive(photo: Photo): boolean {
  return headOf(photo).state === 'current';
}

export function isDeleted(version: Version): boolean {
  return version.state === 'trashed' || version.state === 'purged';
}
