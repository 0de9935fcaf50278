import type { FolderLook } from './disk.ts';
import type { FileRow, Inventory } from './inventory.ts';
import { type Archive, isWithin, type Parts } from './parts.ts';
import { isSame, type ListedFile } from './reading.ts';
import { walk } from './walk.ts';

/**
 * Brings the inventory level with the listing, and leaves new and changed files due to be hashed. It holds a few
 * folders' files at a time, and reads no row of a folder whose listing is the same.
 */
export async function compare(
  parts: Parts,
  archive: Archive,
  top: FolderLook,
  signal?: AbortSignal,
): Promise<void> {
  const inventory = parts.inventory();
  const { key, location } = archive;
  const known = new Map(inventory.folders(key).map((row) => [row.folder, row]));
  const unvisited = new Map(known);
  const skipped: string[] = [];
  for await (const visits of walk(parts.disk, { location, device: top.device }, known)) {
    signal?.throwIfAborted();
    for (const { folder, skip } of visits) {
      unvisited.delete(folder);
      if (skip) skipped.push(folder);
    }
    const changed = visits.filter(({ folder, files, skip, isMount }) => {
      const before = known.get(folder);
      return files || before?.skip !== skip || before.isMount !== isMount;
    });
    if (changed.length === 0) continue;
    inventory.transaction(() => {
      for (const { files, ...folder } of changed) {
        inventory.putFolder({ ...folder, archive: key });
        if (files) compareFiles(inventory, key, folder.folder, files);
      }
    });
  }
  // Only a folder whose parent was listed without it is gone.
  for (const row of unvisited.values()) {
    if (skipped.some((outer) => isWithin(row.folder, outer))) continue;
    inventory.transaction(() => {
      compareFiles(inventory, key, row.folder, []);
      inventory.removeFolder(row);
    });
  }
}

function compareFiles(inventory: Inventory, archive: number, folder: string, files: ListedFile[]): void {
  const rows = new Map(inventory.filesIn(archive, folder).map((row) => [row.name, row]));
  for (const file of files) {
    const row = rows.get(file.name);
    rows.delete(file.name);
    if (file.skip === 'unreadable' || (row && isSame(row, file))) continue;
    const isCatalogued = row?.sha256 || row?.skip === 'altered';
    if (row && isCatalogued && file.skip === null) {
      inventory.putFile({ ...row, due: 1 });
      continue;
    }
    if (row) inventory.removeFile(row);
    const fresh: FileRow = {
      ...file,
      archive,
      folder,
      sha256: null,
      hashedAt: null,
      due: Number(file.skip === null),
    };
    inventory.putFile(fresh);
  }
  for (const row of rows.values()) inventory.removeFile(row);
}
