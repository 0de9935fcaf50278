import type { Asset, Hold } from '../../db/schema.ts';
import { contentOf } from '../asset.ts';
import type { Catalogue, FormerPreview } from '../catalogue.ts';
import { stampOf } from '../marking.ts';
import { caseless, folderOf, nameOf } from '../paths.ts';
import type { ScannedAlbum, ScannedFile, Snapshots } from './snapshot.ts';

/** The three snapshots, cross-referenced. It answers questions and decides nothing. */
export class Scene {
  readonly snapshots: Snapshots;
  readonly phoneId: string;
  readonly library: Catalogue;
  /** Assets of listed albums whose content is neither at their path nor at a new one. */
  readonly displaced = new Set<Asset>();
  readonly #albums: Map<string, ScannedAlbum>;
  readonly #files = new Map<string, ScannedFile>();
  readonly #unlooked = new Set<string>();
  readonly #assets: Map<string, Asset>;
  readonly #assetsByIdentity: Map<string, Asset[]>;
  readonly #holds: Map<string, Hold>;
  readonly #pins: Map<string, FormerPreview[]>;
  /** Content on the phone, and the identities that its stamps name. */
  readonly #present = new Set<string>();
  readonly #movedFrom = new Map<string, Asset>();
  /** Each with the path that it has come to. */
  readonly #movedAway = new Map<Asset, string>();
  #names: Set<string> | undefined;
  #presentByAlbum: Set<string> | undefined;

  constructor(snapshots: Snapshots) {
    const { phone, index, library } = snapshots;
    this.snapshots = snapshots;
    this.phoneId = phone.id;
    this.library = library;
    this.#albums = new Map(phone.albums.map((scanned) => [scanned.album.path, scanned]));
    this.#assets = new Map(index.assets.map((asset) => [asset.path, asset]));
    this.#assetsByIdentity = Map.groupBy(index.assets, (asset) => asset.identity);
    this.#holds = new Map(index.holds.map((hold) => [hold.sha256, hold]));
    for (const album of phone.albums) {
      for (const { path } of album.left) this.#unlooked.add(path);
      for (const scanned of album.files) this.#addFile(scanned);
    }
    this.#pins = library.pinsOn(phone.id);
    this.#findMoves();
  }

  album(path: string): ScannedAlbum | undefined {
    return this.#albums.get(path);
  }

  fileAt(path: string): ScannedFile | undefined {
    return this.#files.get(path);
  }

  /** Known not to exist, by a completed listing. */
  isAbsent(path: string): boolean {
    return this.#isListed(path) && !this.#files.has(path) && !this.#unlooked.has(path);
  }

  /** Not known to hold anything else. */
  mayHold(path: string, sha256: string): boolean {
    return !this.isAbsent(path) && (this.#files.get(path)?.fingerprint?.sha256 ?? sha256) === sha256;
  }

  isTaken(path: string): boolean {
    this.#names ??= new Set([...this.#files.keys(), ...this.#unlooked].map(caseless));
    return this.#names.has(caseless(path));
  }

  /** Whether some scanned file is this content, or is stamped as its preview. */
  isPresent(sha256: string): boolean {
    return this.#present.has(sha256);
  }

  /** The same, among the folders that are linked to one library album. */
  isPresentIn(libraryAlbum: string, sha256: string): boolean {
    this.#presentByAlbum ??= new Set(
      this.snapshots.phone.albums.flatMap(({ album, files }) =>
        files.flatMap(contentsOf).map((content) => content + album.libraryAlbum),
      ),
    );
    return this.#presentByAlbum.has(sha256 + libraryAlbum);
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

  /** Whether any file on this phone, as far as is known, still is or stands for this identity. */
  standsOn(identity: string): boolean {
    if (this.#present.has(identity) || this.snapshots.phone.elsewhere.has(identity)) return true;
    return this.#assetsByIdentity.get(identity)?.some((asset) => !this.displaced.has(asset)) ?? false;
  }

  /** Whether this exact preview is still somewhere on the phone. */
  stillHolds({ identity, previewSha256 }: FormerPreview): boolean {
    const holds = (asset: Asset): boolean =>
      asset.previewSha256 === previewSha256 && !this.displaced.has(asset);
    return this.#present.has(previewSha256) || (this.#assetsByIdentity.get(identity)?.some(holds) ?? false);
  }

  /** By the index where it knows the path, and by the library's pins where the index is lost or behind. */
  previewLastAt(path: string): FormerPreview | undefined {
    const asset = this.assetAt(path);
    if (asset?.previewSha256) return { ...asset, previewSha256: asset.previewSha256 };
    const pins = this.#pins.get(path);
    if (!pins) return undefined;
    const { sha256, comparison } = this.#files.get(path)?.fingerprint ?? {};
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

  #isListed(path: string): boolean {
    return this.#albums.get(folderOf(path))?.unlisted === null;
  }

  #addFile(scanned: ScannedFile): void {
    this.#files.set(scanned.file.path, scanned);
    for (const content of contentsOf(scanned)) this.#present.add(content);
  }

  #findMoves(): void {
    for (const asset of this.#assets.values()) {
      const sha256 = this.#files.get(asset.path)?.fingerprint?.sha256;
      if (sha256 ? sha256 !== contentOf(asset) : this.isAbsent(asset.path)) this.displaced.add(asset);
    }
    const byContent = Map.groupBy(this.displaced, contentOf);
    for (const [path, { fingerprint }] of this.#files) {
      const candidates = fingerprint && byContent.get(fingerprint.sha256);
      const own = this.#assets.get(path);
      if (!candidates || (own && !this.displaced.has(own))) continue;
      const namesake = candidates.findIndex((asset) => nameOf(asset.path) === nameOf(path));
      const [asset] = candidates.splice(Math.max(namesake, 0), 1);
      if (!asset) continue;
      this.#movedFrom.set(path, asset);
      this.#movedAway.set(asset, path);
    }
    for (const asset of this.#movedAway.keys()) this.displaced.delete(asset);
  }
}

/** A file's own content, and the identity that its stamp names. */
function contentsOf({ fingerprint }: ScannedFile): string[] {
  if (!fingerprint) return [];
  const stamp = stampOf(fingerprint.marking);
  return stamp ? [fingerprint.sha256, stamp.hash] : [fingerprint.sha256];
}
