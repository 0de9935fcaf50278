import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import pMap from 'p-map';
import { holds, statIfPresent } from '../../common/files.ts';
import { ignoring } from '../../common/system-errors.ts';
import { diskName, usualFolderOf } from '../disk/names.ts';

const FOLDERS = ['Albums', 'Set aside'];
const STATS_AT_ONCE = 32;

/** Resolves with the path, within the library's folder, of a file that has just been hashed and is this content. */
export type FileSearch = (
  content: { size: number; sha256: string },
  place: { album: string; name: string },
) => Promise<string | undefined>;

/**
 * Searches the files that people can see by content, so it finds one that was moved or renamed, and needs
 * neither the ledger nor a disk that can be written to. The folders are listed at most once.
 */
export function searchVisibleFiles(folder: string): FileSearch {
  let bySize: Promise<Map<number, string[]>> | undefined;
  return async (content, { album, name }) => {
    const isWhole = (path: string): Promise<boolean> => holds(join(folder, path), content).catch(() => false);
    const usual = join('Albums', usualFolderOf(album), diskName(name));
    if (await isWhole(usual)) return usual;
    bySize ??= listBySize(folder);
    for (const path of (await bySize).get(content.size) ?? []) {
      if (path !== usual && (await isWhole(path))) return path;
    }
    return undefined;
  };
}

async function listBySize(folder: string): Promise<Map<number, string[]>> {
  const bySize = new Map<number, string[]>();
  const unseen = ignoring('ENOENT', 'ENOTDIR', 'EACCES', 'EPERM');
  const folders = [...FOLDERS];
  for (const within of folders) {
    const note = async (name: string): Promise<void> => {
      const path = join(within, name);
      const stats = await statIfPresent(join(folder, path)).catch(unseen);
      if (stats?.isDirectory()) folders.push(path);
      else if (stats?.isFile()) bySize.set(stats.size, [...(bySize.get(stats.size) ?? []), path]);
    };
    const names = (await readdir(join(folder, within)).catch(unseen)) ?? [];
    await pMap(names, note, { concurrency: STATS_AT_ONCE });
  }
  return bySize;
}
