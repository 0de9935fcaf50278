import { chmodSync, copyFileSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { openSqlite, SQLITE_SUFFIXES, translateErrors } from '../../common/sqlite.ts';
import { isCorruption } from '../../common/system-errors.ts';
import { ArchiveUnavailable, type Workspace } from '../core/workspace.ts';
import type { Volume } from '../disk/volume.ts';
import { Archives } from './archives.ts';
import { openArchiveDisk } from './disk.ts';
import { INVENTORY_MIGRATIONS, Inventory } from './inventory.ts';
import { archiveListIn } from './list.ts';

export interface FolderArchives {
  archives: Archives;
  close(): Promise<void>;
}

/** The archives of a library folder. */
export function archivesIn(volume: Volume, workspace: Workspace, { readOnly = false } = {}): FolderArchives {
  const own = volume.path('archives.db');
  let file = own;
  let inventory: Inventory | undefined;

  /** It is only a cache, so a damaged one makes way for an empty one. */
  function discard(): void {
    for (const suffix of SQLITE_SUFFIXES) rmSync(file + suffix, { force: true });
  }

  function translate(error: unknown): unknown {
    if (!isCorruption(error)) return volume.explain(error);
    const damaged = inventory;
    inventory = undefined;
    discard();
    // Its transaction has yet to roll back.
    queueMicrotask(() => damaged?.close());
    const message = 'The list of the archives’ files was damaged, and has been begun anew.';
    return new ArchiveUnavailable(message, 'Scan the archives. No photo is lost.', { cause: error });
  }

  function open(): Inventory {
    volume.assertPresent();
    if (readOnly && file === own) file = temporaryCopyOf(own);
    const connect = (): ReturnType<typeof openSqlite> =>
      openSqlite(file, { migrations: INVENTORY_MIGRATIONS, durable: false });
    let sqlite: ReturnType<typeof openSqlite>;
    try {
      sqlite = connect();
    } catch (error) {
      if (!isCorruption(error)) throw volume.explain(error);
      discard();
      sqlite = connect();
    }
    translateErrors(sqlite, translate);
    return new Inventory(sqlite);
  }

  const archives = new Archives({
    workspace,
    disk: openArchiveDisk(),
    list: archiveListIn(volume),
    inventory: () => (inventory ??= open()),
  });
  return {
    archives,
    async close() {
      await archives.close();
      inventory?.close();
      if (file !== own) rmSync(dirname(file), { recursive: true, force: true });
    },
  };
}

/** SQLite writes beside a database even to read it. */
function temporaryCopyOf(file: string): string {
  const copy = join(mkdtempSync(join(tmpdir(), 'albumen-')), 'archives.db');
  for (const suffix of ['', '-wal', '-journal'].filter((each) => existsSync(file + each))) {
    copyFileSync(file + suffix, copy + suffix);
    chmodSync(copy + suffix, 0o600);
  }
  return copy;
}
