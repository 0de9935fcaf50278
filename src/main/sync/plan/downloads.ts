import { isFromComputer } from '../../../shared/albums-folder.ts';
import { mediaKindOf } from '../../../shared/media-kind.ts';
import { headOf, isLive, type Photo } from '../../../shared/photo.ts';
import type { Left, PlanRequest, Unworded } from '../../../shared/plan.ts';
import { type Reason, reasonOf } from '../../../shared/reasons.ts';
import type { DownloadAction } from '../../db/action.ts';
import { baseAction } from '../action.ts';
import { originalAsset } from '../asset.ts';
import { whyKindStays } from '../kinds.ts';
import { downloadNameOf, previewNameOf } from '../names.ts';
import { folderOf, foldName, nameOf, pathIn } from '../paths.ts';
import { freedBy } from './estimate.ts';
import type { Lookup } from './lookup.ts';
import type { ScannedAlbum } from './snapshot.ts';
import type { Classified } from './status.ts';

interface Downloads {
  actions: DownloadAction[];
  left: Unworded<Left>[];
}

/** Where photos go, and as what. `planned` has the folded paths that this plan has given out. */
interface Destination {
  folder: string;
  previews?: boolean;
  planned: Set<string>;
}

/** An original of at most this many bytes for each pixel of the preview size squared may go in place of a preview. */
const SMALL_ORIGINAL = 0.25;

/** Downloads of the photos that each mirrored album has in the library and that were never on this phone. */
export function planDownloads(lookup: Lookup): Downloads {
  const { phone, index } = lookup.snapshots;
  const mirrors = phone.albums.filter(({ album, unlisted }) => album.mode === 'mirror' && unlisted === null);
  const downloads: Downloads = { actions: [], left: [] };
  if (mirrors.length === 0) return downloads;
  const seen = new Set([...index.deletions, ...index.assets.map((asset) => asset.identity)]);
  const wasHere = (photo: Photo): boolean =>
    photo.versions.some(
      ({ sha256, pins }) =>
        seen.has(sha256) || lookup.isPresent(sha256) || pins.some((pin) => pin.phoneId === phone.id),
    );

  const planned = new Set<string>();
  for (const mirror of mirrors) {
    const mayBeWaiting = waitingIn(mirror);
    const to = { folder: mirror.album.path, previews: mirror.album.previews, planned };
    for (const photo of lookup.otherPhotosIn(mirror.album.libraryAlbum)) {
      const version = headOf(photo);
      if (!isLive(photo) || version.damaged || wasHere(photo) || mayBeWaiting(photo)) continue;
      const outcome = downloading(lookup, photo, to);
      if ('kind' in outcome) seen.add(version.sha256);
      add(downloads, photo, to, outcome);
    }
  }
  return downloads;
}

/** In a mirrored album, a file follows an edit that was made on the computer, and the undoing of one. */
export function planUpdate(
  lookup: Lookup,
  { album, file, fingerprint, status }: Classified,
): DownloadAction | undefined {
  const { copy, action } = status;
  if (album.mode !== 'mirror' || !copy || action || copy.version.sha256 !== fingerprint?.sha256)
    return undefined;
  const { photo, version: old } = copy;
  const version = headOf(photo);
  if (old.state !== 'previous' || !isLive(photo) || old.damaged || version.damaged) return undefined;
  if (![old, version].some(isFromComputer) || lookup.isPresent(version.sha256)) return undefined;
  const { phoneId } = lookup;
  return {
    ...baseAction('download', file.path, version.size, { code: 'updates-mirror' }),
    versionId: version.id,
    mtime: version.mtime,
    asset: {
      ...originalAsset(phoneId, file.path, { photo, version }),
      origin: lookup.assetAt(file.path)?.origin ?? 'download',
    },
    outdated: { versionId: old.id, sha256: old.sha256 },
  };
}

/** Downloads of the photos that a person chose. Like restored originals, they are kept on the phone. */
export function planSending(lookup: Lookup, request: Extract<PlanRequest, { goal: 'send' }>): Downloads {
  const downloads: Downloads = { actions: [], left: [] };
  const planned = new Set<string>();
  function send(photoId: string, to: Destination, name?: string): void {
    const photo = lookup.library.photo(photoId);
    if (!photo) return;
    const named = name ? { ...photo, name } : photo;
    const outcome = whyNotSent(lookup, to.folder, photo) ?? downloading(lookup, named, to);
    if ('kind' in outcome) {
      outcome.asset.kept = true;
      if (name) outcome.because = { code: 'put-back', folder: to.folder };
    }
    add(downloads, named, to, outcome);
  }
  if ('formerPaths' in request) {
    for (const [photoId, path] of Object.entries(request.formerPaths))
      send(photoId, { folder: folderOf(path), planned }, nameOf(path));
  } else {
    const { folder, photoIds, previews } = request;
    for (const photoId of new Set(photoIds)) send(photoId, { folder, previews, planned });
  }
  return downloads;
}

function add(
  downloads: Downloads,
  { name }: Photo,
  { folder }: Destination,
  outcome: DownloadAction | Reason,
): void {
  if ('kind' in outcome) downloads.actions.push(outcome);
  else downloads.left.push({ album: folder, path: pathIn(folder, name), kind: 'ignored', because: outcome });
}

function whyNotSent(lookup: Lookup, folder: string, photo: Photo): Reason | undefined {
  const version = headOf(photo);
  if (!isLive(photo)) return { code: 'in-trash' };
  if (version.damaged) return { code: 'copy-damaged' };
  if (lookup.isPresent(version.sha256)) return { code: 'already-on-phone' };
  const unlisted = lookup.album(folder)?.unlisted;
  return unlisted ? reasonOf(unlisted) : undefined;
}

function downloading(lookup: Lookup, photo: Photo, to: Destination): DownloadAction | Reason {
  const { album } = photo;
  const version = headOf(photo);
  const { previewEdge } = lookup.snapshots;
  const isSmall = version.size <= SMALL_ORIGINAL * previewEdge ** 2;
  const noPreview = to.previews ? whyNoPreview(lookup, photo) : undefined;
  if (noPreview && !isSmall) return noPreview;

  const asPreview = Boolean(to.previews) && !noPreview;
  const [originalPath, path] = freePaths(lookup, photo.name, to, asPreview);
  const original: DownloadAction = {
    ...baseAction('download', path, version.size, {
      code: noPreview ? 'sends-small-original' : 'not-on-phone',
      album,
    }),
    versionId: version.id,
    mtime: version.mtime,
    asset: { ...originalAsset(lookup.phoneId, originalPath, { photo, version }), origin: 'download' },
  };
  if (!asPreview) return original;
  return {
    ...original,
    because: { code: 'sends-preview', album, orOriginal: isSmall },
    size: version.size - freedBy(version.size, previewEdge),
    preview: { mode: lookup.album(to.folder)?.album.mode ?? 'backup', orOriginal: isSmall },
  };
}

function whyNoPreview(lookup: Lookup, photo: Photo): Reason | undefined {
  const stays = whyKindStays(downloadNameOf(photo.name, 1), lookup.snapshots.kinds);
  if (stays) return stays;
  if (mediaKindOf(photo.name) === 'video' && !lookup.snapshots.makesPosters) return { code: 'no-ffmpeg' };
  return lookup.snapshots.index.previewRefusals?.get(headOf(photo).id);
}

/**
 * Paths that neither the phone nor another planned download has, for the original and for the file that is sent.
 * A preview needs both, or it could not be restored.
 */
function freePaths(
  lookup: Lookup,
  name: string,
  { folder, planned }: Destination,
  asPreview: boolean,
): [original: string, sent: string] {
  const added = asPreview ? (previewNameOf(name)?.slice(name.length) ?? '') : '';
  const isFree = (path: string): boolean =>
    !lookup.isTaken(path) && !lookup.assetAt(path) && !planned.has(foldName(path));
  for (let attempt = 1; ; attempt++) {
    const original = pathIn(folder, downloadNameOf(name, attempt, added.length));
    const sent = original + added;
    if (!isFree(original) || !isFree(sent)) continue;
    planned.add(foldName(original)).add(foldName(sent));
    return [original, sent];
  }
}

/** Whether a waiting or ignored file may be this photo, by its name or size. */
function waitingIn({ album, files, left }: ScannedAlbum): (photo: Photo) => boolean {
  const waiting = files.filter((scanned) => scanned.waiting).map((scanned) => scanned.file);
  const paths = new Set([...waiting, ...left].map(({ path }) => path));
  const sizes = new Set(waiting.map(({ size }) => size));
  return (photo) => paths.has(pathIn(album.path, photo.name)) || sizes.has(headOf(photo).size);
}
