export interface Place {
  album: string;
  name: string;
}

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
  | 'degraded'
  /** It was only in an archive, which a person removed or accepted its loss from. It says nothing of the content. */
  | 'withdrawn';

/**
 * A photo is live while one version is `current`. Trashing a photo trashes all its versions.
 * `previous` is history that has not been retired; a `purged` version is a tombstone with no bytes.
 */
export type VersionState = 'current' | 'previous' | 'conflict' | UnapprovedState | 'trashed' | 'purged';

/** An edit that is stored, and has replaced nothing. Nobody is asked about a `declined` one. */
export type UnapprovedState = 'waiting' | 'declined';

/**
 * How a library keeps an edit until it is approved: as a version, or as an item that it shows stacked under the
 * photo or beside it. Null for a server from before waiting versions, which takes only approved edits.
 */
export type WaitingEdits = 'version' | 'stacked' | 'beside' | null;

/** What a person can say of an unapproved edit. `reopen` undoes `decline`. */
export const EDIT_ANSWERS = ['replace', 'keepBoth', 'decline', 'reopen'] as const;

export type EditAnswer = (typeof EDIT_ANSWERS)[number];

export interface Version {
  id: string;
  state: VersionState;
  /** Set while it is unapproved: the version that it is an edit of. */
  editOf?: string;
  /** Or a `sha1Only`, for as long as nothing more is known. */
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
  /** For an `archived` one: its file has gone or changed. */
  damaged: boolean;
  /** Set while its bytes are only a file in an archive, and the library has no copy of its own. */
  archived?: true;
  /** Set when `trashed` or `purged`. `expiresAt` is null with no retention, and for a pinned version. */
  trash: { reason: TrashReason; trashedAt: number; expiresAt: number | null } | null;
  pins: Pin[];
  /** It counts as `purged` because it is in a locked folder, which Albumen cannot open. */
  locked?: true;
}

/** Where a photo is. `album` and `name` are its first entry, which is all that a released client sees. */
export interface Placed extends Place {
  /** Its entries in further albums, each with its own name. Absent if there is none. */
  alsoIn?: readonly Place[];
  /** In place of that, where a photo has one name and may be in no album: all its albums. */
  albums?: string[];
}

export interface Photo extends CaptureTime, Placed {
  id: string;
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

/** The versions that wait for a person to choose between them and the head. */
export function rivalsOf(photo: Photo): Version[] {
  return photo.versions.filter(({ state }) => state === 'conflict');
}

export function headOf(photo: Photo): Version {
  const head = photo.versions.find((version) => version.id === photo.versionId);
  if (!head) throw new Error(`Photo ${photo.id} lacks its version ${photo.versionId}`);
  return head;
}

export function isEarlier({ versions }: Photo, one: Version, other: Version): boolean {
  const [first, second] = [one, other].map(({ id }) => versions.findIndex((each) => each.id === id));
  return (first ?? 0) < (second ?? 0);
}

export function isLive(photo: Photo): boolean {
  return headOf(photo).state === 'current';
}

export function isDeleted(version: Pick<Version, 'state'>): boolean {
  return version.state === 'trashed' || version.state === 'purged';
}

/** Whether its record says nothing of its content, neither that it is stored nor that a person deleted it. */
export function isVoid({ trash }: Pick<Version, 'trash'>): boolean {
  return trash?.reason === 'mismatched' || trash?.reason === 'withdrawn';
}

export function isUnapproved({ state }: Pick<Version, 'state'>): boolean {
  return state === 'waiting' || state === 'declined';
}

/** One for each album that the photo is in. */
export function entriesOf({ album, name, alsoIn = [], albums }: Placed): Place[] {
  return albums?.map((each) => ({ album: each, name })) ?? [{ album, name }, ...alsoIn];
}

export function albumsOf(photo: Placed): string[] {
  return photo.albums ?? entriesOf(photo).map(({ album }) => album);
}

/** Undefined if the photo is not in that album. */
export function nameIn(photo: Placed, album: string): string | undefined {
  return entriesOf(photo).find((entry) => entry.album === album)?.name;
}

/** The fields that record these entries. Of two in one album, the first counts. */
export function placed(entries: readonly Place[]): Omit<Placed, 'albums'> {
  const [first, ...alsoIn] = entries
    .filter((entry, at) => entries.findIndex(({ album }) => album === entry.album) === at)
    .map(({ album, name }) => ({ album, name }));
  if (!first) throw new Error('A photo needs an album');
  return alsoIn.length > 0 ? { ...first, alsoIn } : first;
}

const SHA1_ONLY = 'sha1:';

/** Stands in for the SHA-256 of content that a library knows only by its SHA-1. It equals no real one. */
export function sha1Only(sha1: string): string {
  return SHA1_ONLY + sha1;
}

/** The SHA-1 of a version whose SHA-256 is not yet known. */
export function onlySha1Of({ sha256 }: Pick<Version, 'sha256'>): string | undefined {
  return sha256.startsWith(SHA1_ONLY) ? sha256.slice(SHA1_ONLY.length) : undefined;
}

/** For bytes that `Library.read` gave in full, and so checked against any SHA-1. */
export function agreesWith(version: Pick<Version, 'sha256'>, sha256: string): boolean {
  return version.sha256 === sha256 || onlySha1Of(version) !== undefined;
}
