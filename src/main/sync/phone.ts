import { needsDebugging } from '../../shared/mtp.ts';
import type { Expected, PhoneFile, PhoneInfo } from '../../shared/phone.ts';
import type { PhoneModel, StepResult } from '../../shared/phone-test.ts';
import { folderOf } from './paths.ts';

/** At most this many writes share the phone's processes and the flush of their folder. */
export const GROUP_SIZE = 8;

export type Listing =
  | {
      complete: true;
      /** Every regular file directly in the folder, dot names and other kinds of file included. */
      files: PhoneFile[];
      /** Entries that exist but cannot be read or named, each with why. They are never absent. */
      unreadable: { path: string; reason: string }[];
      /** The phone's clock when the listing began, in whole seconds. */
      now: number;
      /** False for a folder known not to exist on a mounted, unlocked volume. */
      exists: boolean;
    }
  | { complete: false; reason: string };

export interface ListingScope {
  /** Folders whose own files are not wanted, the largest first. Their subfolders are. */
  except?: ReadonlySet<string>;
  /** Files of every kind, with dot names too, as `list` gives them. Dot folders stay out. */
  allFiles?: boolean;
  /** Files of every kind, with dot names and in dot folders too. */
  everything?: boolean;
}

/** It proves a file absent only if nothing is `unlisted`, and only from the volumes that it names. */
export interface WholeListing {
  files: PhoneFile[];
  /** Files that exist but cannot be read or named, each with why. */
  unreadable: { path: string; reason: string }[];
  /** Folders that could not be looked into, each with why. `.` is the whole phone. */
  unlisted: { path: string; reason: string }[];
  /** Folders that hold `.nomedia`. */
  hidden: string[];
  /** The cards that are mounted. */
  cards: string[];
  /** The phone's clock when the listing began, in whole seconds. */
  now: number;
}

export type Algorithm = 'sha256' | 'sha1';

export interface Placement extends Expected {
  /** A hidden name in the same folder, already journalled. */
  temporaryPath: string;
  content: AsyncIterable<Uint8Array>;
  size: number;
  mtime: number;
  /** The file that gives way: under the same name, or under another in the same folder. */
  replaces?: Expected;
}

export interface TestOptions {
  /** Also the steps that freeing space does not need. Those of the gallery take seconds. */
  thorough: boolean;
  signal?: AbortSignal;
}

/** Tries a phone's own programs and storage. A volume is named as `volumeOf` names it. */
export interface Doctor {
  /** Changes when the phone's system is updated. */
  readonly build: string;
  describe(): Promise<{ model: PhoneModel; volumes: string[] }>;
  /** On generated files, in a folder that it makes and removes. Rejects if the phone is gone, or full. */
  test(volume: string, options: TestOptions): Promise<StepResult[]>;
}

/**
 * A source of files, read only: enough to scan, back up and show pictures.
 * Any method rejects with `phone-unavailable` once the phone is gone, and may be called many times
 * at once: the adapter bounds its own connections.
 */
export interface Phone {
  readonly info: PhoneInfo;
  /** Absent where this computer does all the work on the files. */
  readonly doctor?: Doctor;

  /** The photos and videos on all mounted volumes, outside dot folders and apps' private folders. */
  listAll(scope?: ListingScope): Promise<WholeListing>;

  /** Incomplete when the phone is locked, the volume is not mounted or the folder cannot be read. */
  list(folder: string): Promise<Listing>;

  /** A folder's path in the phone's own capitals. Parts that it does not have, or cannot see, stay as they are. */
  spell(folder: string): Promise<string>;

  /**
   * The file's bytes, with backpressure; a chunk is never reused. Ends normally only if all of them
   * arrived and the file still has this size, mtime and ctime; otherwise throws `stale` (changed or
   * gone) or `file-unavailable`.
   */
  read(file: PhoneFile): AsyncIterable<Uint8Array>;

  /** Up to `length` leading bytes of each file. Files that cannot be read are left out. */
  peek(paths: string[], length: number): Promise<Map<string, Uint8Array>>;

  /** Fresh hashes, SHA-256 unless told otherwise, computed on the phone. Files that cannot be read are left out. */
  hash(paths: string[], algorithm?: Algorithm): Promise<Map<string, string>>;

  /** Free bytes on the folder's volume, whether or not the folder exists yet. */
  freeSpace(folder: string): Promise<number>;

  /** Paths the gallery marks as favourites; empty where it has no such thing, and null if it gave no clear answer. */
  favourites(): Promise<Set<string> | null>;

  /** Those of the folders that hold a file or folder of this name. Absent where no other app can reach the files. */
  foldersWith?(name: string, folders: string[]): Promise<Set<string>>;

  /** The package names of its apps, as far as it tells. Absent where there are no apps. */
  packages?(): Promise<string[]>;

  close(): Promise<void>;
}

/** A phone whose files can also be swapped. Freeing space, restoring and downloading need one. */
export interface WritablePhone extends Phone {
  /**
   * Pushes to the temporary path (creating the folder), verifies the hash there, sets mtime and flushes.
   * Then, in one step on the phone: hashes `replaces`, renames into place, and removes `replaces` if its
   * name differs. Only `replaces` is ever overwritten; names are compared without case.
   *
   * Rejects with `stale` (`replaces` differs or is gone), `name-taken`, `phone-full`, `transient`
   * (garbled on the way), `file-unavailable` or whatever `content` threw, leaving all as it was. After
   * `phone-unavailable` the temporary file, or both names, may remain, and each visible file is whole.
   * The new file is durable when this resolves; the removal of another name only after `flush`.
   * Calls made in one turn of the event loop may share their work on the phone, and then end together.
   */
  place(placement: Placement): Promise<void>;

  /**
   * Removes one of two files in a folder, durably. In one step on the phone it stops any earlier swap or
   * removal of these two names that is still running, flushes `kept`, and hashes both. False, with nothing
   * removed, if either differs or is gone.
   */
  remove(file: Expected, kept: Expected): Promise<boolean>;

  /** Makes the removals in a folder survive a power cut. Does nothing if the folder is gone. */
  flush(folder: string): Promise<void>;

  /** Removes a temporary file, if it is there. Refuses any name that `isTemporary` does not accept. */
  discard(temporaryPath: string): Promise<void>;

  /**
   * Tells the gallery that these paths were created, changed or removed, then marks the `starred` among them as
   * favourites: a file that is replaced loses its mark. Rejects with `file-unavailable` if the gallery fails.
   */
  announce(paths: string[], starred?: string[]): Promise<void>;
}

export function isWritable(phone: Phone | WritablePhone): phone is WritablePhone {
  return 'place' in phone;
}

/** The phone, for a change to its files. Refuses one that can only be read. */
export function writable(phone: Phone): WritablePhone {
  if (isWritable(phone)) return phone;
  throw needsDebugging(phone.info, 'Changing its files');
}

/** Whether galleries pass over a folder, because it or one above it holds `.nomedia`. */
export function hiddenTest({ hidden }: Pick<WholeListing, 'hidden'>): (folder: string) => boolean {
  const marked = new Set(hidden);
  const isHidden = (folder: string): boolean =>
    marked.has(folder) || (folderOf(folder) !== folder && isHidden(folderOf(folder)));
  return isHidden;
}

export function temporaryName(id: string): string {
  return `.albumen-${id}.tmp`;
}

export function isTemporary(path: string): boolean {
  return /(^|\/)\.albumen-[\w-]+\.tmp$/.test(path);
}
