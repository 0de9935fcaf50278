import { lstatSync, type Stats } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { codeOf } from '../../common/system-errors.ts';
import { mediaKindOf } from '../../shared/media-kind.ts';
import { isClutter } from '../archive/clutter.ts';

export type Look = Pick<Stats, 'size' | 'mtimeMs' | 'ctimeMs' | 'ino' | 'mode'>;

export interface Listing {
  /** Photos and videos, by their path within the root. */
  files: Map<string, Look>;
  folders: Set<string>;
  unreadable: string[];
}

/** Editors' temporary files that keep the picture's extension. The others are no pictures by their names. */
const TEMPORARY = /^~|\.(tmp|temp|part|digikamtempfile)\.[^.]+$/i;

/** Then the event loop turns, so that a phone can be listed meanwhile. */
const LOOKS_AT_A_TIME = 512;

/** Undefined unless it is a regular file. */
export function lookAt(path: string): Look | undefined {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) return undefined;
    return {
      size: stats.size,
      mtimeMs: stats.mtimeMs,
      ctimeMs: stats.ctimeMs,
      ino: stats.ino,
      mode: stats.mode,
    };
  } catch {
    return undefined;
  }
}

/** Links are never followed. Files are looked at directly, which costs a fraction of the thread pool's round trip. */
export async function listPictures(root: string): Promise<Listing> {
  const listing: Listing = { files: new Map(), folders: new Set(['']), unreadable: [] };
  for (const folder of listing.folders) {
    const entries = await readdir(root + sep + folder, { withFileTypes: true }).catch((error: unknown) => {
      if (codeOf(error) !== 'ENOENT') listing.unreadable.push(folder);
      return [];
    });
    for (const entry of entries) {
      const { name } = entry;
      if (isClutter(name)) continue;
      const path = folder ? `${folder}/${name}` : name;
      if (entry.isDirectory()) listing.folders.add(path);
      else if (entry.isFile() && mediaKindOf(name) && !TEMPORARY.test(name)) {
        const look = lookAt(root + sep + path);
        if (look) listing.files.set(path, look);
        else listing.unreadable.push(path);
        if (look && listing.files.size % LOOKS_AT_A_TIME === 0) await setImmediate();
      }
    }
  }
  return listing;
}
