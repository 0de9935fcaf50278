import type { Album } from '../../../shared/phone.ts';
import type { Asset, CachedHash } from '../../db/schema.ts';
import type { PhoneContext } from '../context.ts';
import { folderOf } from '../paths.ts';
import type { ScannedAlbum, ScannedFile } from '../plan/snapshot.ts';
import { byPath } from './listing.ts';
import { isSame } from './same-file.ts';

/** What the index has on a phone's files. */
export interface Records {
  assets: Asset[];
  hashes: Map<string, CachedHash>;
}

/**
 * Marks unchanged files, which the planner skips, and reads the records of the rest. Most files are
 * unchanged, so most records and photos are never read. The library is taken from the index,
 * so this holds as of the last refresh.
 */
export function markUnchanged(
  { index, library, phone }: PhoneContext,
  albums: ScannedAlbum[],
  frees: (album: Album) => boolean,
): Records {
  const phoneId = phone.info.id;
  const files = albums.flatMap((listed) => listed.files).sort((a, b) => byPath(a.file, b.file));
  for (const scanned of files) scanned.unchangedVersion = null;
  const freeing = new Set(albums.filter(({ album }) => frees(album)).map(({ album }) => album.path));
  const fileAt = sortedFinder(files);

  const others: string[] = [];
  for (const [path, synced] of index.syncedFiles(phone.info, library.id)) {
    const scanned = synced && fileAt(path);
    // An original in an album that frees space is offloaded, or has a reason to stay.
    const mayLeave = freeing.size > 0 && !synced?.marking && freeing.has(folderOf(path));
    if (scanned && !scanned.waiting && !mayLeave && isSame(synced, scanned.file)) {
      scanned.fingerprint = { sha256: synced.sha256, marking: synced.marking, comparison: null };
      scanned.unchangedVersion = synced.versionId;
    } else others.push(path);
  }
  return { assets: index.assets.among(phoneId, others), hashes: index.hashes.forAssets(phone.info, others) };
}

/**
 * Finds sorted files by paths that come in order, far quicker than a map of them all. SQLite orders a few
 * rare characters differently; a file that is missed for that is merely classified in full.
 */
function sortedFinder(files: ScannedFile[]): (path: string) => ScannedFile | undefined {
  let next = 0;
  return (path) => {
    let scanned = files[next];
    while (scanned && scanned.file.path < path) scanned = files[++next];
    return scanned?.file.path === path ? scanned : undefined;
  };
}
