import { join } from 'node:path';
import type { ArchiveEntry } from '../../shared/archives.ts';
import type { Workspace } from '../core/workspace.ts';
import type { ArchiveDisk } from './disk.ts';
import type { ArchiveRow, FileKey, Inventory } from './inventory.ts';
import type { ArchiveList } from './list.ts';

export interface Parts {
  workspace: Workspace;
  disk: ArchiveDisk;
  list: ArchiveList;
  /** Opened when first asked for, so that a library with no archive has none. */
  inventory(): Inventory;
}

/** An archive that a scan has at least begun on. */
export interface Archive extends ArchiveEntry, ArchiveRow {}

/** Those on the list that the inventory knows, by key. */
export function knownArchives({ list, inventory }: Parts): Map<number, Archive> {
  const entries = list.read();
  const rows = entries.length > 0 ? inventory().archives() : [];
  return new Map(
    rows.flatMap((row) =>
      entries.filter(({ id }) => id === row.id).map((entry) => [row.key, { ...entry, ...row }]),
    ),
  );
}

export function locationOf(
  archive: ArchiveEntry,
  { folder, name }: Pick<FileKey, 'folder' | 'name'>,
): string {
  return join(archive.location, folder, name);
}

export function isWithin(folder: string, outer: string): boolean {
  return outer === '' || folder === outer || folder.startsWith(`${outer}/`);
}
