import { limitedTo } from '../../../shared/arranging.ts';
import { shotOf } from '../../../shared/pairs.ts';
import { entriesOf, type Photo } from '../../../shared/photo.ts';
import { isSidecar } from '../../../shared/sidecars.ts';
import type { Asset, Hold } from '../../db/schema.ts';
import { albumFor } from '../album-names.ts';
import { contentOf } from '../asset.ts';
import type { Catalogue, FormerPreview } from '../catalogue.ts';
import { emptyPin } from '../empty-pins.ts';
import { stampOf } from '../marking.ts';
import { isJpeg } from '../names.ts';
import { once } from '../once.ts';
import { folderOf, foldName, nameOf } from '../paths.ts';
import { estimator } from './estimate.ts';
import { type ScannedAlbum, type ScannedFile, type Snapshots, unchangedContentOf } from './snapshot.ts';

/** Read-only lookups across the three snapshots. */
export class Lookup {
  readonly snapshots: Snapshots;
  readonly phoneId: string;
  readonly library: Catalogue;
  /** Assets of listed albums whose content is neither at their path nor at a new one. */
  readonly displaced = new Set<Asset>();
  readonly #albums: Map<string, ScannedAlbum>;
  readonly #skipped: Set<string>;
  /** The files that are not unchanged. */
  readonly #changed = new Map<string, ScannedFile>();
  readonly #assets: Map<string, Asset>;
  readonly #holds: Map<string, Hold>;
  readonly #movedFrom = new Map<string, Asset>();
  /** Each with its new path. */
  readonly #movedAway = new Map<Asset, string>();

  // Each of these is as large as the phone or the library, and most plans need none.
  readonly #scanned = (): ScannedFile[] => this.snapshots.phone.albums.flatMap(({ files }) => files);
  readonly #files = once(() => new Map(this.#scanned().map((scanned) => [scanned.file.path, scanned])));
  readonly #names = once(() => new Set([...this.#files().keys(), ...this.#skipped].map(foldName)));
  /** Content on the phone, and the identities that its stamps name. */
  readonly estimate = once(() => estimator(this.snapshots.trials, this.snapshots.previewEdge));
  readonly #present = once(() => new Set(this.#scanned().flatMap(contentsOf)));
  readonly #pathsByContent = once(
    () =>
      new Map(
        this.#scanned().flatMap((each) => contentsOf(each).map((content) => [content, each.file.path])),
      ),
  );
  readonly #albumsByContent = once(() =>
    Map.groupBy(
      this.snapshots.phone.albums.flatMap(({ album, files }) =>
        files.flatMap(contentsOf).map((content) => ({ content, album })),
      ),
      ({ content }) => content,
    ),
  );
  readonly #assetsByIdentity = once(() => Map.groupBy(this.#assets.values(), (asset) => asset.identity));
  readonly #jpegsByShot = once(() =>
    Map.groupBy(
      this.#scanned().filter(({ file }) => isJpeg(file.path)),
      ({ file }) => shotOf(file.path),
    ),
  );
  readonly #photosByAlbum = once(() => byAlbum(otherPhotos(this.snapshots)));

  constructor(snapshots: Snapshots) {
    const { phone, index, library } = snapshots;
    this.snapshots = snapshots;
    this.phoneId = phone.id;
    this.library = library;
    this.#albums = new Map(phone.albums.map((scanned) => [scanned.album.path, scanned]));
    this.#assets = new Map(index.assets.map((asset) => [asset.path, asset]));
    this.#holds = new Map(index.holds.map((hold) => [hold.sha256, hold]));
    this.#skipped = new Set(phone.albums.flatMap(({ left }) => left.map(({ path }) => path)));
    for (const { files } of phone.albums) {
      for (const scanned of files)
        if (!scanned.unchangedVersion) this.#changed.set(scanned.file.path, scanned);
    }
    this.#findMoves();
  }

  album(path: string): ScannedAlbum | undefined {
    return this.#albums.get(path);
  }

  /** Each under its name there, without those that an unchanged file stands on. */
  otherPhotosIn(libraryAlbum: string): Photo[] {
    return this.#photosByAlbum().get(libraryAlbum) ?? [];
  }

  fileAt(path: string): ScannedFile | undefined {
    return this.#changed.get(path) ?? this.#files().get(path);
  }

  /** Known not to exist, by a completed listing. */
  isAbsent(path: string): boolean {
    return this.#isListed(path) && !this.fileAt(path) && !this.#skipped.has(path);
  }

  /** False only if the path is known to be absent, or to hold other content. */
  mayHold(path: string, sha256: string): boolean {
    return !this.isAbsent(path) && (this.fileAt(path)?.fingerprint?.sha256 ?? sha256) === sha256;
  }

  isTaken(path: string): boolean {
    return this.#names().has(foldName(path));
  }

  /** Whether some scanned file is this content, or is stamped as its preview. */
  isPresent(sha256: string): boolean {
    return this.#present().has(sha256);
  }

  /** Whether a file of this phone or another, in a folder that is linked to this album, stands on the photo. */
  standsIn(libraryAlbum: string, photo: Photo): boolean {
    const holders = photo.versions.flatMap(({ sha256 }) => this.#albumsByContent().get(sha256) ?? []);
    if (holders.some(({ album }) => albumFor(album, photo) === libraryAlbum)) return true;
    return (
      this.isOnOtherPhone(photo) && this.snapshots.index.albumsOnOtherPhones(photo).includes(libraryAlbum)
    );
  }

  isOnOtherPhone({ versions }: Photo): boolean {
    return versions.some(({ sha256 }) => this.snapshots.index.onOtherPhones.has(sha256));
  }

  /** An original that has moved away leaves its old path with no history. */
  assetAt(path: string): Asset | undefined {
    const asset = this.#assets.get(path);
    return asset && this.#movedAway.has(asset) && !asset.previewSha256 ? undefined : asset;
  }

  /** The asset whose content has come to this path from another. */
  movedTo(path: string): Asset | undefined {
    return this.#movedFrom.get(path);
  }

  /** The album that an asset is in once any move has been recorded. */
  albumOf(asset: Asset): string {
    return folderOf(this.#movedAway.get(asset) ?? asset.path);
  }

  holdOn(sha256: string): Hold | undefined {
    return this.#holds.get(sha256);
  }

  /** Whether any file on this phone, as far as is known, has this identity or is its preview. */
  references(identity: string): boolean {
    if (this.#present().has(identity) || this.snapshots.phone.elsewhere.has(identity)) return true;
    return (
      this.#assetsByIdentity()
        .get(identity)
        ?.some((asset) => !this.displaced.has(asset)) ?? false
    );
  }

  /** Of a file that `references` counts, unless it lies outside the scanned albums and the index. */
  pathOf(identity: string): string | undefined {
    const known = this.#assetsByIdentity()
      .get(identity)
      ?.find((asset) => !this.displaced.has(asset));
    return this.#pathsByContent().get(identity) ?? known?.path;
  }

  /** Whether this exact preview is still somewhere on the phone. */
  stillHolds({ identity, previewSha256 }: FormerPreview): boolean {
    const holds = (asset: Asset): boolean =>
      asset.previewSha256 === previewSha256 && !this.displaced.has(asset);
    return (
      this.#present().has(previewSha256) || (this.#assetsByIdentity().get(identity)?.some(holds) ?? false)
    );
  }

  /** By the index where it knows the path, and by the library's pins where the index is lost or behind. */
  previewLastAt(path: string): FormerPreview | undefined {
    const asset = this.assetAt(path);
    if (asset?.previewSha256) return { ...asset, previewSha256: asset.previewSha256 };
    const pins = this.library.pinsAt(this.phoneId, path);
    if (pins.length === 0) return undefined;
    const { sha256, comparison } = this.fileAt(path)?.fingerprint ?? {};
    const mayBeCurrent = (pin: FormerPreview): boolean => {
      if (asset?.identity === pin.identity) return !this.stillHolds(pin);
      if (asset && !this.displaced.has(asset)) return false;
      if (sha256 === pin.identity || !this.snapshots.index.deletions.has(pin.identity)) return true;
      // The index saw that preview go, but another computer may have put it back: the picture decides.
      return comparison ? comparison.against === pin.identity && comparison.degraded : !asset;
    };
    const candidates = pins.filter(mayBeCurrent);
    return candidates.find(({ identity }) => identity === sha256) ?? candidates.at(-1);
  }

  /** The empty pin that this raw file left at this path. Another file there has taken no preview's place. */
  freedAt(path: string, identity: string): FormerPreview | undefined {
    const copy = this.library.freedAt(this.phoneId, path).find(({ version }) => version.sha256 === identity);
    return (
      copy && {
        identity,
        versionId: copy.version.id,
        previewSha256: emptyPin(this.phoneId, path).previewSha256,
      }
    );
  }

  /** The JPEGs in its folder that are named as this file's twin would be. */
  jpegsOfShot(path: string): ScannedFile[] {
    return (
      this.#jpegsByShot()
        .get(shotOf(path))
        ?.filter(({ file }) => folderOf(file.path) === folderOf(path)) ?? []
    );
  }

  #isListed(path: string): boolean {
    return this.#albums.get(folderOf(path))?.unlisted === null;
  }

  #findMoves(): void {
    for (const asset of this.#assets.values()) {
      const sha256 = this.fileAt(asset.path)?.fingerprint?.sha256;
      if (sha256 ? sha256 !== contentOf(asset) : this.isAbsent(asset.path)) this.displaced.add(asset);
    }
    if (this.displaced.size === 0) return;
    const byContent = Map.groupBy(this.displaced, contentOf);
    for (const [path, { fingerprint }] of this.#changed) {
      const candidates = fingerprint && byContent.get(fingerprint.sha256);
      const own = this.#assets.get(path);
      if (!candidates || (own && !this.displaced.has(own))) continue;
      const sameName = candidates.findIndex((asset) => nameOf(asset.path) === nameOf(path));
      const [asset] = candidates.splice(Math.max(sameName, 0), 1);
      if (!asset) continue;
      this.#movedFrom.set(path, asset);
      this.#movedAway.set(asset, path);
    }
    for (const asset of this.#movedAway.keys()) this.displaced.delete(asset);
  }
}

/** The library's photos, without those that an unchanged file stands on. It may leave out any whose source does not begin with `source`. */
export function otherPhotos(
  { index, library }: Pick<Snapshots, 'index' | 'library'>,
  source?: string,
): Iterable<Photo> {
  const ids = index.otherPhotos?.(source && JSON.stringify(source).slice(0, -1));
  return (
    ids?.flatMap((id) => library.photo(id) ?? []).filter((photo) => !isSidecar(photo)) ?? library.photos()
  );
}

function byAlbum(photos: Iterable<Photo>): Map<string, Photo[]> {
  const albums = new Map<string, Photo[]>();
  for (const photo of photos) {
    for (const entry of entriesOf(photo)) {
      const named = entry.album === photo.album ? photo : limitedTo(photo, [entry]);
      if (!albums.get(entry.album)?.push(named)) albums.set(entry.album, [named]);
    }
  }
  return albums;
}

/** A file's own content, and the identity that its stamp names or that MTP gave for it. */
export function contentsOf(scanned: Pick<ScannedFile, 'fingerprint'> & Partial<ScannedFile>): string[] {
  const { fingerprint, completes } = scanned;
  if (!fingerprint) return [];
  const { sha256 } = fingerprint;
  if (completes) return [sha256, completes.sha256];
  const identity = unchangedContentOf(scanned)?.identity ?? stampOf(fingerprint.marking)?.hash ?? sha256;
  return identity === sha256 ? [sha256] : [sha256, identity];
}
