import { join } from 'node:path';
import type { FolderSkip } from '../../shared/archives.ts';
import type { ArchiveDisk } from './disk.ts';
import { type FolderRow, pathOf } from './inventory.ts';
import type { ListedFile } from './reading.ts';

/** One folder, as a walk found it. */
export interface Visit extends Omit<FolderRow, 'archive'> {
  /** Null if it is not entered, or if its files are as they were known. */
  files: ListedFile[] | null;
}

interface Waiting {
  folder: string;
  device: number;
  isMount: boolean;
  /** Its own inode, and those of the folders that it is in. */
  lineage: readonly (string | null)[];
}

const FOLDERS_AT_ONCE = 16;

/** Lists every folder from the top down, a few at a time. Links are never followed. */
export async function* walk(
  disk: ArchiveDisk,
  top: { location: string; device: number },
  known: ReadonlyMap<string, FolderRow>,
): AsyncIterable<Visit[]> {
  const waiting: Waiting[] = [{ folder: '', device: top.device, isMount: false, lineage: [] }];
  const underWay: Promise<Visit[]>[] = [];

  function skipped(folder: string, skip: FolderSkip): Visit {
    const { signature = null, isMount = 0 } = known.get(folder) ?? {};
    return { folder, signature, skip, isMount, files: null };
  }

  async function visit(batch: Waiting[]): Promise<Visit[]> {
    const listings = await disk.list(
      batch.map(({ folder }) => ({
        path: join(top.location, folder),
        signature: known.get(folder)?.signature ?? null,
      })),
    );
    return batch.flatMap(({ folder, device, isMount, lineage }, at): Visit[] => {
      const listing = listings[at];
      if (listing?.kind !== 'listed') return [skipped(folder, listing?.kind ?? 'unreadable-folder')];
      if (listing.isEmpty && (folder === '' || known.get(folder)?.isMount))
        return [skipped(folder, 'unmounted')];
      const { signature, files } = listing;
      const visits: Visit[] = [{ folder, signature, files, skip: null, isMount: Number(isMount) }];
      for (const sub of listing.folders) {
        const path = pathOf({ folder, name: sub.name });
        // A mount or a share can show a folder inside itself.
        if (sub.inode !== null && lineage.includes(sub.inode)) visits.push(skipped(path, 'loop'));
        else
          waiting.push({
            folder: path,
            device: sub.device,
            isMount: sub.device !== device,
            lineage: [...lineage, sub.inode],
          });
      }
      return visits;
    });
  }

  while (waiting.length > 0 || underWay.length > 0) {
    while (waiting.length > 0 && underWay.length < 2 * disk.parallelism) {
      const visiting = visit(waiting.splice(-FOLDERS_AT_ONCE));
      // It is awaited in its turn, unless the walk has ended by then.
      visiting.catch(() => {});
      underWay.push(visiting);
    }
    yield await (underWay.shift() as Promise<Visit[]>);
  }
}
