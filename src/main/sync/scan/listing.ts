import type { Album, PhoneFile } from '../../../shared/phone.ts';
import type { Left } from '../../../shared/plan.ts';
import { type Reason, reasonOf } from '../../../shared/reasons.ts';
import type { PhoneContext } from '../context.ts';
import { nameOf } from '../paths.ts';
import { isTemporary, type Listing, type Phone } from '../phone.ts';
import type { ScannedAlbum, ScannedFile } from '../plan/snapshot.ts';
import { isSame } from './same-file.ts';
import { Sniffer } from './sniffer.ts';
import { Tree } from './tree.ts';

export interface ListedAlbum extends ScannedAlbum {
  /** Albumen's own temporary files. */
  strays: string[];
}

/** Times are whole seconds, and FAT's move in steps of two. */
const RECENT_SECONDS = 3;
const WATCH_MILLISECONDS = 1000;

/** Up to this many folders are listed one by one, which is quicker for a large one. More share one listing. */
export const FEW_FOLDERS = 24;

/** Lists these albums, one by one if they are few. */
export async function listAlbums(
  { phone }: Pick<PhoneContext, 'phone'>,
  albums: Album[],
): Promise<ListedAlbum[]> {
  const tree = albums.length > FEW_FOLDERS ? new Tree(await phone.listAll({ allFiles: true })) : undefined;
  return Promise.all(albums.map((album) => listAlbum(phone, album, tree)));
}

/** From the tree, if that has all of it. Otherwise the folder's own listing says whether it is gone or unknown. */
export async function listAlbum(phone: Phone, album: Album, tree: Tree | undefined): Promise<ListedAlbum> {
  const isInTree = tree?.shows(album.path) && tree.isComplete(album.path);
  return toListedAlbum(album, tree && isInTree ? tree.listingOf(album.path) : await phone.list(album.path));
}

/** Keeps only pictures as files, and lists again, a moment later, the albums in which one has only just changed. */
export async function settled(
  context: PhoneContext,
  albums: ListedAlbum[],
  sniffer = new Sniffer(context),
): Promise<ListedAlbum[]> {
  const first = await sniffer.sortOut(albums);
  const changed = first.filter(({ files }) => files.some(({ trusted }) => !trusted));
  if (changed.length === 0) return first;
  await context.sources.sleep(WATCH_MILLISECONDS);
  const earlier = new Map(changed.flatMap(({ files }) => files.map(({ file }) => [file.path, file])));
  const again = await sniffer.sortOut(
    await listAlbums(
      context,
      changed.map(({ album }) => album),
    ),
  );
  for (const scanned of again.flatMap(({ files }) => files)) {
    if (!isSame(earlier.get(scanned.file.path), scanned.file)) scanned.waiting = { code: 'being-written' };
  }
  const byAlbum = new Map(again.map((listed) => [listed.album, listed]));
  return first.map((listed) => byAlbum.get(listed.album) ?? listed);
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

export function toListedAlbum(album: Album, listing: Listing): ListedAlbum {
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
  return name.startsWith('.') ? { code: 'hidden' } : undefined;
}
