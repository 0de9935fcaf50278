// What a person has changed under `Albums/`, as the fronts show it.

import type { Place, Version } from './photo.ts';

/** The `source` of a version that was saved under `Albums/`. */
export const COMPUTER = 'the computer';

export function isFromComputer({ source }: Pick<Version, 'source'>): boolean {
  return source === COMPUTER;
}

export const HOLDS = {
  stamped: 'It is a preview that Albumen made, or was saved from one.',
  degraded: 'It is broken, or has far less detail than the photo it was saved over.',
  uncompared:
    'It is much smaller than the photo it was saved over, which must be mended before they can be compared.',
  deleted: 'This picture was deleted in the library.',
  'no-album': 'It is in no album. Move it into a folder.',
} as const;

/** Why a file is not stored unless a person asks. */
export type Hold = keyof typeof HOLDS;

/** Paths are within `Albums/`, with slashes. */
export interface FolderFile {
  path: string;
  reason: string;
}

export interface FolderMove {
  /** `album`: a whole folder was renamed or moved. `copy`: the photo would be in one more album. */
  kind: 'album' | 'photo' | 'copy';
  from: string;
  to: string;
  count: number;
}

export interface FolderEdit extends Place {
  versionId: string;
  size: number;
}

export interface FolderChanges {
  /** Saved or new files that the library lacks, and will store. */
  unstored: { path: string; size: number; isEdit: boolean }[];
  /** Stored edits that wait for an answer. */
  edits: FolderEdit[];
  moves: FolderMove[];
  held: FolderFile[];
  /** Still being written, or unreadable. */
  waiting: FolderFile[];
}

/** What was done, and what is left afterwards. */
export interface FolderReport extends FolderChanges {
  done: FolderFile[];
  failed: FolderFile[];
}

export function emptyReport(): FolderReport {
  return { unstored: [], edits: [], moves: [], held: [], waiting: [], done: [], failed: [] };
}

export function isEmpty(report: FolderReport): boolean {
  return Object.values(report).every(({ length }) => length === 0);
}

export function wordMove({ kind, from, to }: FolderMove): string {
  if (kind === 'copy') return `${from} was copied to ${to}`;
  return `${kind === 'album' ? 'The folder ' : ''}${from} is now ${to}`;
}
