import { createReadStream } from 'node:fs';
import { join, posix } from 'node:path';
import pMap from 'p-map';
import { sha256Of } from '../../common/sha256.ts';
import type { Sources } from '../../common/sources.ts';
import { isInAlbum } from '../../shared/album-path.ts';
import type { FolderFile, Hold } from '../../shared/albums-folder.ts';
import type { Place } from '../../shared/photo.ts';
import { isSidecar } from '../../shared/sidecars.ts';
import { type AlbumFiles, MTIME_TOLERANCE_MS } from './album-files.ts';
import type { AlbumFile, FoundRow, Ledger, Seen } from './ledger.ts';
import type { LedgerFile } from './ledger-file.ts';
import { type Listing, type Look, listPictures, lookAt } from './listing.ts';
import { groupMoves, type Move, type MovedFile } from './moves.ts';

/** A file under `Albums/` that is not as Albumen put it there. */
export interface FoundFile {
  path: string;
  /** Null outside any album's folder. */
  place: Place | null;
  size: number;
  /** In whole seconds. */
  mtime: number;
  sha256: string;
  /** What was last concluded of these bytes. */
  held: Hold | null;
  /** The waiting version that was last stored from this path. */
  storedAs: string | null;
  /** The version that it was saved over. `isStoredFile`: through a hard link, so that version is damaged. */
  over?: { versionId: string; isStoredFile: boolean };
}

export interface Survey {
  files: FoundFile[];
  moves: Move[];
  waiting: FolderFile[];
}

interface Parts {
  files: AlbumFiles;
  ledger: LedgerFile;
  sources: Sources;
}

interface Suspect {
  path: string;
  look: Look;
  shown?: AlbumFile;
}

/** FAT's times move in steps of two seconds. */
const RECENT_MS = 3000;
const WATCH_MS = 1000;
const HASHES_AT_ONCE = 4;
const BEING_WRITTEN = 'It is still being written.';
const UNREADABLE = 'It cannot be read.';

/** Compares `Albums/` with the ledger. Only files that look changed are read, and each of those once. */
export async function survey({ files, ledger, sources }: Parts, thorough: boolean): Promise<Survey> {
  const at = (path: string): string => join(files.root, path);
  // The disk comes first, so that a file which is being placed meanwhile is in the ledger by now.
  const listing = await listPictures(files.root);
  const { shown, cache, albums } = await ledger.use(async (rows) =>
    setAsideUntouched(rows, listing, thorough),
  );
  const known = cache.size;
  const waiting = listing.unreadable.map((path) => ({ path, reason: UNREADABLE }));

  const suspects: Suspect[] = [];
  const missing: AlbumFile[] = [];
  const unchanged: Suspect[] = [];
  const respelt = new Set<string>();
  for (const file of shown) {
    if (isSidecar(file)) continue;
    const { path } = file;
    const look = listing.files.get(path) ?? lookAt(at(path));
    if (!listing.files.delete(path) && look) respelt.add(fold(path));
    if (!look) {
      if (!listing.unreadable.some((folder) => folder === '' || isInAlbum(path, folder))) missing.push(file);
    } else if (cache.has(path) || !looksUntouched(file, look, thorough))
      suspects.push({ path, look, shown: file });
    else if (file.ctime === null) unchanged.push({ path, look, shown: file });
  }

  const placeOf = placesAmong(albums);
  const moved: MovedFile[] = [];
  const missingBySize = Map.groupBy(missing, ({ size }) => size);
  function isMoved(path: string, size: number, isIt: (file: AlbumFile) => boolean): boolean {
    const [place, candidates] = [placeOf(path), missingBySize.get(size) ?? []];
    const file = candidates.find((each) => isIt(each) && hasName(each, path)) ?? candidates.find(isIt);
    if (!file || !place) return false;
    candidates.splice(candidates.indexOf(file), 1);
    moved.push({ file, path, place });
    return true;
  }
  for (const [path, look] of listing.files) {
    if (respelt.size > 0 && respelt.has(fold(path))) continue;
    // A renamed folder is not read. Its files are hashed if the move is approved.
    const isSameFile = (file: AlbumFile): boolean =>
      file.inode === look.ino && looksUntouched(file, look, false);
    if (!isMoved(path, look.size, isSameFile)) suspects.push({ path, look });
  }

  const isCached = ({ path, look }: Suspect): boolean => isSameLook(cache.get(path), look);
  if (
    suspects.some((each) => isRecent(each.look) && !isCached(each) && !hasSizeAndTime(each.shown, each.look))
  )
    await sources.sleep(WATCH_MS);

  const rows: FoundRow[] = [];
  const found: FoundFile[] = [];
  async function examine(suspect: Suspect): Promise<void> {
    const { path, look, shown } = suspect;
    const before = cache.get(path);
    const isSteady = (): boolean => isSameLook(lookAt(at(path)), look);
    const wait = (reason: string): void => {
      if (lookAt(at(path))) waiting.push({ path, reason });
      if (before) rows.push(before);
    };
    if (look.size === 0 && !shown) return;
    if (!isSteady()) return wait(BEING_WRITTEN);
    const isTrusted = isCached(suspect) || !isRecent(look);
    const sha256 = isCached(suspect)
      ? before?.sha256
      : await sha256Of(createReadStream(at(path))).catch(() => {});
    if (!sha256) return wait(UNREADABLE);
    if (!isSteady()) return wait(BEING_WRITTEN);

    const storedAs = before?.storedAs ?? null;
    if (shown?.sha256 === sha256 && !storedAs) return void unchanged.push(suspect);
    const isStoredFile = !!shown && shown.sha256 !== sha256 && (await files.isLink(at(path), shown));
    // No editor leaves both as they were. This is damage, which a verification finds.
    if (isStoredFile && hasSizeAndTime(shown, look)) return;
    const { size, mtimeMs } = look;
    const held = before?.sha256 === sha256 ? before.held : null;
    rows.push({ path, size, mtimeMs, ctimeMs: isTrusted ? look.ctimeMs : 0, sha256, held, storedAs });
    if (!shown && isMoved(path, size, (file) => file.sha256 === sha256)) return;
    const file = {
      path,
      place: placeOf(path),
      size,
      mtime: Math.floor(mtimeMs / 1000),
      sha256,
      held,
      storedAs,
    };
    found.push(shown ? { ...file, over: { versionId: shown.versionId, isStoredFile } } : file);
  }
  await pMap(suspects, examine, { concurrency: HASHES_AT_ONCE });

  if (unchanged.length + rows.length + known > 0) {
    await ledger.use(async (all) => {
      for (const { shown, look } of unchanged) if (shown) all.setLook(shown, look);
      for (const row of rows) all.putFound(row);
      for (const { path } of rows) cache.delete(path);
      for (const path of cache.keys()) all.removeFound(path);
    });
  }
  found.sort((a, b) => (a.path < b.path ? -1 : 1));
  return { files: found, moves: groupMoves(moved, listing.folders), waiting };
}

/** Most files are untouched. Takes those out of the listing, and reads the ledger's rows of the rest. */
function setAsideUntouched(
  ledger: Ledger,
  { files }: Listing,
  thorough: boolean,
): { shown: AlbumFile[]; cache: Map<string, FoundRow>; albums: Map<string, string> } {
  const cache = new Map(ledger.allFound().map((row) => [row.path, row]));
  const untouched: string[] = [];
  const shown = ledger.filter((file) => {
    const look = files.get(file.path);
    if (!look || file.ctime === null || cache.has(file.path) || !looksUntouched(file, look, thorough))
      return true;
    untouched.push(file.path);
    return false;
  });
  const hasNews = files.size > untouched.length || shown.some((file) => !isSidecar(file));
  const albums = hasNews ? ledger.albumsByFolder() : new Map<string, string>();
  // Only now, since a damaged ledger is read again.
  for (const path of untouched) files.delete(path);
  return { shown, cache, albums };
}

/**
 * Linking a file or parting it from its link changes its ctime too. So unless the survey is `thorough`, one that is
 * still the same file and still read-only passes.
 */
function looksUntouched(file: Seen, look: Look, thorough: boolean): boolean {
  // A file that is saved over within one tick of the clock has the same ctime. Some disks renumber their files.
  const isSameFile = file.inode === look.ino || hasSizeAndTime(file, look);
  if (isSameFile && file.ctime === look.ctimeMs && file.size === look.size) return true;
  if (thorough || !hasSizeAndTime(file, look)) return false;
  return file.ctime === null || (file.inode === look.ino && (look.mode & 0o222) === 0);
}

function hasSizeAndTime(file: Seen | undefined, { size, mtimeMs }: Look): boolean {
  const gap = Math.abs(mtimeMs - (file?.mtime ?? 0) * 1000);
  return file?.size === size && gap < MTIME_TOLERANCE_MS && mtimeMs % 1000 === 0;
}

function isSameLook(a: Pick<Look, 'size' | 'mtimeMs' | 'ctimeMs'> | undefined, b: Look): boolean {
  return a?.size === b.size && a.mtimeMs === b.mtimeMs && a.ctimeMs === b.ctimeMs;
}

function isRecent({ ctimeMs }: Look): boolean {
  return Math.abs(Date.now() - ctimeMs) < RECENT_MS;
}

function hasName(file: AlbumFile, path: string): boolean {
  return posix.basename(file.path) === posix.basename(path);
}

/** A disk may list a name in another case or Unicode form than it was given. */
function fold(path: string): string {
  return path.normalize().toLowerCase();
}

/** A folder stands for the album that it was made for, whose name the disk may not have taken as it is. */
function placesAmong(albums: Map<string, string>): (path: string) => Place | null {
  return (path) => {
    const folder = posix.dirname(path);
    return folder === '.' ? null : { album: albums.get(folder) ?? folder, name: posix.basename(path) };
  };
}
