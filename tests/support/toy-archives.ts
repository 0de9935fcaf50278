import { readFileSync } from 'node:fs';
import { openSqlite } from '../../src/common/sqlite.ts';
import type { Library } from '../../src/main/sync/library.ts';
import type { ArchiveEntry } from '../../src/shared/archives.ts';
import { Archives } from '../../src/store/archive/archives.ts';
import { type ArchiveDisk, look, read } from '../../src/store/archive/disk.ts';
import { INVENTORY_MIGRATIONS, Inventory } from '../../src/store/archive/inventory.ts';
import { examine, list, stat } from '../../src/store/archive/reading.ts';
import type { MemoryLibrary } from './memory-library.ts';
import { toyMedia } from './toy-media.ts';

const newInventory = () =>
  new Inventory(openSqlite(':memory:', { migrations: INVENTORY_MIGRATIONS, durable: false }));

/**
 * Gives a library in memory the real archives, on real folders of toy photos. They are read in this thread, and
 * `beforeCall` runs before each look at the disk.
 */
export function withArchives(store: MemoryLibrary, beforeCall: (call: string) => void = () => {}) {
  const media = toyMedia();
  const hooked = (name, call) => async (argument) => {
    beforeCall(name);
    return call(argument);
  };
  const disk: ArchiveDisk = {
    parallelism: 1,
    list: hooked('list', list),
    stat: hooked('stat', stat),
    look: hooked('look', (folder) => look(folder).catch(() => null)),
    examine: hooked('examine', (paths) => examine(paths, (path) => media.inspect(readFileSync(path), path))),
    async *read(path, start, end) {
      beforeCall('read');
      yield* read(path, start, end);
      beforeCall('read-end');
    },
    stop: async () => {},
  };
  let entries: ArchiveEntry[] = [];
  let inventory = newInventory();
  const listed = {
    read: () => entries,
    write: async (archives) => {
      entries = archives;
    },
  };
  const archives = new Archives(
    { workspace: store.workspace, disk, list: listed, inventory: () => inventory },
    0,
  );
  const opened = store.open({ ...store.workspace, archives });
  const library: Library = {
    ...opened,
    archives,
    ownArchives: archives,
    // A toy decoder takes only bytes.
    borrow: (id, use) =>
      opened.borrow(id, (content) => use(typeof content === 'string' ? readOrNothing(content) : content)),
  };
  const loseInventory = () => {
    inventory.close();
    inventory = newInventory();
  };
  return { library, archives, loseInventory, close: () => inventory.close() };
}

function readOrNothing(path: string) {
  try {
    return readFileSync(path);
  } catch {
    return Buffer.alloc(0);
  }
}
