import type { Asset, CachedHash } from '../../db/schema.ts';
import type { PhoneContext } from '../context.ts';
import { folderOf } from '../paths.ts';
import type { ScannedAlbum, ScannedFile } from '../plan/snapshot.ts';
import { isSame } from './listing.ts';

/** What the index has on a phone's files. */
export interface Records {
  assets: Asset[];
  hashes: Map<string, CachedHash>;
}

/**
 * Marks the files of which a sync has nothing to say, and reads the records of the rest. Most files are
 * steady in most plans, and their records and photos are never read. The library is taken from the index,
 * so this holds as of the last refresh.
 */
export function markSteady({ index, library, phone }: PhoneContext, albums: ScannedAlbum[]): Records {
  const candidates = new Map<string, ScannedFile>();
  const freeing = new Set<string>();
  for (const { album, files } of albums) {
    if (album.mode === 'move') freeing.add(album.path);
    for (const scanned of files) {
      scanned.steadyOn = null;
      if (!scanned.waiting) candidates.set(scanned.file.path, scanned);
    }
  }

  const others: string[] = [];
  for (const row of index.agreements(phone.info.id, library.id)) {
    const scanned = candidates.get(row[0]);
    if (scanned && row[1] !== null) {
      const [path, versionId, size, mtime, ctime, sha256, marking] = row;
      // An original in an album that frees space is offloaded, or has a reason to stay.
      const mayLeave = !marking && freeing.size > 0 && freeing.has(folderOf(path));
      if (!mayLeave && isSame({ path, size, mtime, ctime }, scanned.file)) {
        scanned.fingerprint = { sha256, marking, comparison: null };
        scanned.steadyOn = versionId;
        continue;
      }
    }
    others.push(row[0]);
  }
  return {
    assets: index.assets.among(phone.info.id, others),
    hashes: index.hashes.of(phone.info.id, (path) => Boolean(candidates.get(path)?.steadyOn)),
  };
}
