import { mediaKindOf } from '../../../shared/media-kind.ts';
import type { Album, PhoneFile } from '../../../shared/phone.ts';
import type { Left } from '../../../shared/plan.ts';
import { type Reason, reasonOf } from '../../../shared/reasons.ts';
import type { PhoneContext } from '../context.ts';
import { nameOf } from '../paths.ts';
import { isTemporary, type Listing } from '../phone.ts';
import type { ScannedAlbum, ScannedFile } from '../plan/snapshot.ts';

export interface ListedAlbum extends ScannedAlbum {
  /** Albumen's own temporary files. */
  strays: string[];
}

/** Times are whole seconds, and FAT's move in steps of two. */
const RECENT_SECONDS = 3;
const WATCH_MILLISECONDS = 1000;

/** Lists each album, and again a moment later where something in it has only just changed. */
export async function listAlbums({ phone, sources }: PhoneContext, albums: Album[]): Promise<ListedAlbum[]> {
  const first = await Promise.all(
    albums.map(async (album) => toListedAlbum(album, await phone.list(album.path))),
  );
  const hasRecentChange = (listed: ListedAlbum): boolean => listed.files.some(({ trusted }) => !trusted);
  if (!first.some(hasRecentChange)) return first;
  await sources.sleep(WATCH_MILLISECONDS);
  return Promise.all(
    first.map(async (before) => {
      if (!hasRecentChange(before)) return before;
      const after = toListedAlbum(before.album, await phone.list(before.album.path));
      const earlier = new Map(before.files.map(({ file }) => [file.path, file]));
      for (const scanned of after.files) {
        if (!isSame(earlier.get(scanned.file.path), scanned.file))
          scanned.waiting = { code: 'being-written' };
      }
      return after;
    }),
  );
}

/** Leaves waiting the files at these paths, whose last upload the library has yet to confirm. */
export function awaitConfirmation(albums: ListedAlbum[], paths: ReadonlySet<string>): void {
  if (paths.size === 0) return;
  for (const scanned of albums.flatMap(({ files }) => files)) {
    if (paths.has(scanned.file.path)) scanned.waiting = { code: 'upload-unconfirmed' };
  }
}

export function byPath(a: PhoneFile, b: PhoneFile): number {
  return a.path < b.path ? -1 : 1;
}

export function isSame(a: Omit<PhoneFile, 'path'> | undefined, b: PhoneFile): boolean {
  return a?.size === b.size && a.mtime === b.mtime && a.ctime === b.ctime;
}

function toListedAlbum(album: Album, listing: Listing): ListedAlbum {
  const listed: ListedAlbum = { album, unlisted: null, exists: true, files: [], left: [], strays: [] };
  if (!listing.complete) return { ...listed, unlisted: listing.reason };
  const leave = (path: string, kind: Left['kind'], because: Reason): void => {
    listed.left.push({ album: album.path, path, kind, because });
  };
  for (const { path, reason } of listing.unreadable) leave(path, 'waiting', reasonOf(reason));
  for (const file of listing.files.toSorted(byPath)) {
    const ignored = whyIgnored(nameOf(file.path));
    if (!ignored) listed.files.push(toScannedFile(file, listing.now));
    else if (isTemporary(file.path)) listed.strays.push(file.path);
    else leave(file.path, 'ignored', ignored);
  }
  return { ...listed, exists: listing.exists };
}

export function unhashed(file: PhoneFile, trusted: boolean): ScannedFile {
  return { file, trusted, fingerprint: null, waiting: null, unchangedVersion: null };
}

export function toScannedFile(file: PhoneFile, now: number): ScannedFile {
  const trusted = Math.abs(now - file.ctime) > RECENT_SECONDS && Math.abs(now - file.mtime) > RECENT_SECONDS;
  return unhashed(file, trusted);
}

function whyIgnored(name: string): Reason | undefined {
  if (name.startsWith('.trashed-')) return { code: 'in-bin' };
  if (name.startsWith('.pending-')) return { code: 'being-saved' };
  if (name.startsWith('.')) return { code: 'hidden' };
  return mediaKindOf(name) ? undefined : { code: 'not-media' };
}
