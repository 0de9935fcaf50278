export interface PhoneInfo {
  /** The hardware serial, or for a folder an id that ends in its real path. Never a transport address. */
  id: string;
  name: string;
  /** How it is reached now. One phone may be `adb` today and `mtp` tomorrow. */
  kind: 'adb' | 'mtp' | 'folder';
}

export type NamedPhone = Pick<PhoneInfo, 'id' | 'name'>;

export type PhoneState =
  | 'ready'
  | 'no-adb'
  | 'no-phone'
  /** No phone is connected, on a system where only USB debugging would reach one. */
  | 'debugging-needed'
  | 'debugging-off'
  | 'charging-only'
  | 'held'
  | 'unauthorised'
  | 'no-permissions'
  | 'connecting'
  | 'offline'
  | 'locked'
  | 'unsupported';

/** Something plugged in, usable or not. */
export interface Connection {
  /** The serial as adb lists it, or for MTP the USB port. */
  address: string;
  name: string;
  state: PhoneState;
  /** Known once the phone answers. */
  phoneId: string | null;
  /** Absent for adb. */
  kind?: 'mtp';
  /** The program that has a `held` device, if that can be found. */
  heldBy?: string;
  /** Why adb, which sees this phone too, cannot be used. */
  debugging?: PhoneState;
}

export interface Connections {
  /** `ready` when any connection is; otherwise the state most worth explaining. */
  state: PhoneState;
  connections: Connection[];
}

/**
 * Paths use `/` and are relative to the phone's own storage (`DCIM/Camera/a.jpg`), or absolute on a
 * card (`/storage/1A2B-3C4D/DCIM/a.jpg`). The top folder is `.`. Times are whole seconds.
 */
export interface PhoneFile {
  path: string;
  size: number;
  mtime: number;
  ctime: number;
}

export type Mode = 'backup' | 'move' | 'mirror';

export interface KeepRules {
  keepDays: number;
  keepFavourites: boolean;
  /** Which kinds of file may be swapped for previews. */
  offloads: 'all' | 'photos' | 'videos';
}

/** A phone's folder linked to a library album. */
export interface Album extends KeepRules {
  phoneId: string;
  path: string;
  libraryAlbum: string;
  /**
   * `libraryAlbum` holds `{year}`, `{month}` or `{day}`, which each photo's capture time fills in. A list
   * holds the renames that apply to the album once it is filled in.
   */
  dated?: true | readonly AlbumRename[];
  mode: Mode;
  /** A mirror that brings previews in place of originals. */
  previews?: boolean;
  /** The path of the link that covers it, if that link covers subfolders. */
  rule?: string;
}

/** The path of the link that covers every folder on every volume. */
export const EVERYTHING = '/';

/** A rule for a folder, as it is stored. Each folder that it covers is an `Album`. */
export interface Link extends Omit<Album, 'dated' | 'rule'> {
  /** It covers the folders below its own, present and future. */
  subfolders: boolean;
  /** Globs for the files and folders that it leaves out. */
  exclude: string[];
  /** The subfolders for which `mode` was chosen. Any other is only backed up. */
  modeFolders: string[];
  /** `libraryAlbum` holds placeholders such as `{year}`. Otherwise braces in it are text. */
  template: boolean;
  /** The albums that were renamed after it was named, where `libraryAlbum` could not simply take the new name. */
  renames?: readonly AlbumRename[];
  /** The namings under which it has sent photos that have not been moved since. */
  formerly?: readonly Naming[];
}

export interface AlbumRename {
  from: string;
  to: string;
}

/** The part of a link that decides its albums. */
export type Naming = Pick<Link, 'libraryAlbum' | 'template' | 'renames'>;

/** What makes a link one of the first release's: for one folder, to one album. */
export const ONE_FOLDER: Omit<Link, keyof Album> = {
  subfolders: false,
  exclude: [],
  modeFolders: [],
  template: false,
};

/** What a new link starts with. */
export function defaultLink({ keepDays }: Pick<KeepRules, 'keepDays'>): KeepRules & { mode: Mode } {
  return { mode: 'backup', keepDays, keepFavourites: true, offloads: 'all' };
}

/** A folder that holds photos or videos, or that is linked. */
export interface AlbumSummary {
  path: string;
  name: string;
  count: number;
  size: number;
  link: Album | null;
}

/** A file together with the content it must have for a destructive step to go ahead. */
export interface Expected {
  path: string;
  sha256: string;
}

/** A phone that this computer or the library's pins know of, plugged in or not. */
export interface PhoneRecord {
  id: string;
  name: string;
  lastSeenAt: number | null;
  /** How many pins it has. */
  previews: number;
  /** The names of the trashed originals that its pins keep from being purged. */
  lastCopies: string[];
}
