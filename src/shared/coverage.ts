import { EVERYTHING, type Link } from './phone.ts';
import type { Reason } from './reasons.ts';

/**
 * Why a picture on a phone has no original in the library.
 * - `new`: in a linked album, and not backed up yet.
 * - `unlinked`, `hidden`: in a folder that has no link. Galleries do not show a hidden one.
 * - `unreadable`: it cannot be read or named.
 * - `unlisted`: a folder or card that could not be looked into, so what it holds is unknown.
 * - `undecided`: in quarantine.
 * - `orphaned`: a preview whose original is trashed, damaged or not in this library.
 */
export type GapKind = 'new' | 'unlinked' | 'hidden' | 'unreadable' | 'unlisted' | 'undecided' | 'orphaned';

/** Something on a phone that is neither stored nor left out by a person. */
export interface Gap {
  kind: GapKind;
  /** A file's, or for `unlisted` a folder's. `.` is the whole phone. */
  path: string;
  /** 0 where it is unknown. */
  size: number;
  /** Why it is `unreadable` or `unlisted`. */
  because?: Reason;
}

/** What one look at a whole phone found. With no gaps, every picture on it is stored or left out. */
export interface Coverage {
  phoneId: string;
  /** Milliseconds since the epoch. */
  checkedAt: number;
  gaps: Gap[];
  /** How many files have their original in the library, previews included. */
  stored: number;
  /** How many files and unlisted folders would be gaps, had a person not left them out. */
  leftOut: number;
}

/** A person's choice not to back something up. */
export interface Exclusion {
  phoneId: string;
  path: string;
  /** A `folder` is the files directly in it, now and later. A `tree` takes in its subfolders. */
  kind: 'file' | 'folder' | 'tree';
  /** A file's, so that another picture under its name is not left out too. Null if it could not be read. */
  size: number | null;
  mtime: number | null;
  createdAt: number;
}

/** One gap, or an unlinked folder's gaps together, as a person is asked about them. */
export interface GapRow extends Omit<Gap, 'because'> {
  /** Of files. */
  count: number;
  reason: string;
  /** It is a folder that a link would back up. */
  linkable: boolean;
  excludable: boolean;
}

export const EXCLUSION_WORDS: Record<Exclusion['kind'], string> = {
  file: 'This file, as it is now',
  folder: 'The files in this folder, now and later',
  tree: 'This folder and its subfolders, now and later',
};

/** Says whose glob it is. */
export function globWords({ path }: Pick<Link, 'path'>): string {
  return `Names that match, by the link of ${path === EVERYTHING ? 'the whole phone' : path}`;
}
