import { headOf, isLive, type Photo } from '../../../shared/photo.ts';
import type { Left, Unworded } from '../../../shared/plan.ts';
import { type Reason, reasonOf } from '../../../shared/reasons.ts';
import type { DownloadAction } from '../../db/action.ts';
import { baseAction } from '../action.ts';
import { originalAsset } from '../asset.ts';
import { downloadNameOf } from '../names.ts';
import { foldName, pathIn } from '../paths.ts';
import type { Lookup } from './lookup.ts';
import type { ScannedAlbum } from './snapshot.ts';

/** Downloads of the photos that each mirrored album has in the library and that were never on this phone. */
export function planDownloads(lookup: Lookup): DownloadAction[] {
  const { phone, index } = lookup.snapshots;
  const mirrors = phone.albums.filter(({ album, unlisted }) => album.mode === 'mirror' && unlisted === null);
  if (mirrors.length === 0) return [];
  const seen = new Set([...index.deletions, ...index.assets.map((asset) => asset.identity)]);
  const wasHere = (photo: Photo): boolean =>
    photo.versions.some(
      ({ sha256, pins }) =>
        seen.has(sha256) || lookup.isPresent(sha256) || pins.some((pin) => pin.phoneId === phone.id),
    );

  const downloads: DownloadAction[] = [];
  const planned = new Set<string>();
  for (const mirror of mirrors) {
    const mayBeWaiting = waitingIn(mirror);
    for (const photo of lookup.photosIn(mirror.album.libraryAlbum)) {
      const version = headOf(photo);
      if (!isLive(photo) || version.damaged || wasHere(photo) || mayBeWaiting(photo)) continue;
      seen.add(version.sha256);
      downloads.push(downloading(lookup, photo, mirror.album.path, planned));
    }
  }
  return downloads;
}

/** Downloads of the photos that a person chose. Like restored originals, they are kept on the phone. */
export function planSending(
  lookup: Lookup,
  folder: string,
  photoIds: string[],
): { actions: DownloadAction[]; left: Unworded<Left>[] } {
  const actions: DownloadAction[] = [];
  const left: Unworded<Left>[] = [];
  const planned = new Set<string>();
  for (const photo of [...new Set(photoIds)].flatMap((id) => lookup.library.photo(id) ?? [])) {
    const because = whyNotSent(lookup, folder, photo);
    if (because) left.push({ album: folder, path: pathIn(folder, photo.name), kind: 'ignored', because });
    else {
      const action = downloading(lookup, photo, folder, planned);
      actions.push({ ...action, asset: { ...action.asset, kept: true } });
    }
  }
  return { actions, left };
}

function whyNotSent(lookup: Lookup, folder: string, photo: Photo): Reason | undefined {
  const version = headOf(photo);
  if (!isLive(photo)) return { code: 'in-trash' };
  if (version.damaged) return { code: 'copy-damaged' };
  if (lookup.isPresent(version.sha256)) return { code: 'already-on-phone' };
  const unlisted = lookup.album(folder)?.unlisted;
  return unlisted ? reasonOf(unlisted) : undefined;
}

/** Under a name that neither the phone nor another `planned` download has. */
function downloading(lookup: Lookup, photo: Photo, folder: string, planned: Set<string>): DownloadAction {
  const version = headOf(photo);
  let path: string;
  let attempt = 1;
  do path = pathIn(folder, downloadNameOf(photo.name, attempt++));
  while (lookup.isTaken(path) || lookup.assetAt(path) || planned.has(foldName(path)));
  planned.add(foldName(path));
  return {
    ...baseAction('download', path, version.size, { code: 'not-on-phone', album: photo.album }),
    versionId: version.id,
    mtime: version.mtime,
    asset: { ...originalAsset(lookup.phoneId, path, { photo, version }), origin: 'download' },
  };
}

/** Whether a waiting or ignored file may be this photo, by its name or size. */
function waitingIn({ album, files, left }: ScannedAlbum): (photo: Photo) => boolean {
  const waiting = files.filter((scanned) => scanned.waiting).map((scanned) => scanned.file);
  const paths = new Set([...waiting, ...left].map(({ path }) => path));
  const sizes = new Set(waiting.map(({ size }) => size));
  return (photo) => paths.has(pathIn(album.path, photo.name)) || sizes.has(headOf(photo).size);
}
