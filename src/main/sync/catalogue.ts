import type { AlbumChange } from '../../shared/library.ts';
import { isRaw } from '../../shared/media-kind.ts';
import {
  type Copy,
  headOf,
  isDeleted,
  isVoid,
  type Photo,
  type Pin,
  type Version,
  type VersionState,
} from '../../shared/photo.ts';
import { formOf, isSidecar, sidecarAlbumOf } from '../../shared/sidecars.ts';
import { type Outline, otherEntries, type SavedPhotos, type Sought, type VersionRow } from '../db/photos.ts';
import { emptyPin, isEmptyPin } from './empty-pins.ts';

/** The album of the files that were saved because they were about to be overwritten. */
export const RESCUED_ALBUM = 'Rescued';

/** A preview that a path is known to have held. */
export interface FormerPreview {
  identity: string;
  versionId: string | null;
  previewSha256: string;
}

/** One lookup costs as much as reading this many photos in bulk, so after many lookups all are read. */
const LOOK_UP_COST = 4;
const LOOK_UPS_IN_A_ROUND = 5000;

/**
 * Every photo of one library, looked up by id, version and content. Photos that the index has saved are read
 * from it when first asked for, and one that has been `put` takes the place of the saved one.
 */
export class Catalogue {
  readonly libraryId: string;
  /** Goes up with every change, so that what is derived from it can be cached. */
  revision = 0;
  /** What people have done to albums, oldest first. */
  albumChanges: readonly AlbumChange[] = [];
  /** Undefined once every photo is in memory. */
  #saved: SavedPhotos | undefined;
  #lookUps = 0;
  /** The contents and the paths of pins whose photos have been read ahead. */
  #ahead: Record<'contents' | 'paths', ReadonlySet<string>> | undefined;
  #photos = new Map<string, Photo>();
  readonly #byVersion = new Map<string, Copy>();
  readonly #byContent = new Map<string, Copy[]>();
  /** The ids of sidecars' records, by their album. */
  readonly #sidecars = new Map<string, Set<string>>();
  readonly #byPinPath = new Map<string, Copy[]>();

  constructor(libraryId: string, saved?: SavedPhotos) {
    this.libraryId = libraryId;
    this.#saved = saved;
  }

  /** Much quicker than asking for most of the photos one by one. */
  readAll(): void {
    if (!this.#saved) return;
    const saved = this.#saved.all();
    this.#load(saved);
    const inOrder = new Map<string, Photo>();
    for (const photo of saved) inOrder.set(photo.id, photo);
    for (const photo of this.#photos.values()) inOrder.set(photo.id, photo);
    [this.#photos, this.#saved] = [inOrder, undefined];
  }

  /** Reads at once the photos with these contents, and those with pins at these paths. */
  readAhead(contents: string[], paths: string[]): void {
    this.#lookUp((saved) => saved.withContentsOrPinsAt(contents, paths));
    this.#ahead = { contents: new Set(contents), paths: new Set(paths) };
  }

  /** In the order that the feed first gave them, without sidecars. */
  photos(): IteratorObject<Photo> {
    this.readAll();
    return this.#photos.values().filter((photo) => !isSidecar(photo));
  }

  /** The records of a photo's sidecars: the latest of each form. */
  sidecarsOf(photoId: string): Photo[] {
    this.readAll();
    const records = [...(this.#sidecars.get(sidecarAlbumOf(photoId)) ?? [])]
      .flatMap((id) => this.#photos.get(id) ?? [])
      .sort((a, b) => headOf(a).createdAt - headOf(b).createdAt);
    return [...new Map(records.map((record) => [formOf(record.name), record])).values()];
  }

  /** The record that a sidecar of this name would be a version of. */
  sidecar(photoId: string, name: string): Photo | undefined {
    return this.sidecarsOf(photoId).find((record) => formOf(record.name) === formOf(name));
  }

  copies(): MapIterator<Copy> {
    this.readAll();
    return this.#byVersion.values();
  }

  photo(photoId: string): Photo | undefined {
    if (!this.#photos.has(photoId)) this.#lookUp((saved) => saved.withId(photoId));
    return this.#photos.get(photoId);
  }

  copy(versionId: string | null): Copy | undefined {
    if (versionId === null) return undefined;
    if (!this.#byVersion.has(versionId)) this.#lookUp((saved) => saved.withVersion(versionId));
    return this.#byVersion.get(versionId);
  }

  /**
   * The safest copy of this content, and among equals the `preferred` version.
   * A discarded upload never counts, nor does a photo that left with its archive.
   */
  best(sha256: string, preferred: string | null = null): Copy | undefined {
    if (!this.#ahead?.contents.has(sha256)) this.#lookUp((saved) => saved.withContent(sha256));
    const rank = ({ version }: Copy): number =>
      standing(version) * 4 + (version.archived ? 0 : 2) + Number(version.id === preferred);
    let best: Copy | undefined;
    for (const copy of this.#byContent.get(sha256) ?? []) {
      if (isVoid(copy.version)) continue;
      if (!best || (rank(copy) - rank(best) || best.version.id.localeCompare(copy.version.id)) > 0)
        best = copy;
    }
    return best;
  }

  /** Oldest first. */
  inState(state: Exclude<VersionState, 'current'>): Copy[] {
    this.#lookUp((saved) => saved.withState(state));
    return [...this.#byVersion.values().filter(({ version }) => version.state === state)].sort(byAge);
  }

  /** The previews that a phone was last known to hold at a path. A vanished one leaves its pin behind. */
  pinsAt(phoneId: string, path: string): FormerPreview[] {
    if (!this.#ahead?.paths.has(path)) this.#lookUp((saved) => saved.withPinAt(path));
    return (this.#byPinPath.get(path) ?? [])
      .toSorted(byAge)
      .flatMap(({ version: { id, sha256, pins } }) =>
        pins
          .filter((pin) => pin.phoneId === phoneId && pin.path === path && !isEmptyPin(pin))
          .map(({ previewSha256 }) => ({ identity: sha256, versionId: id, previewSha256 })),
      );
  }

  /** The raw files that left this path of a phone, and left nothing. Oldest first. */
  freedAt(phoneId: string, path: string): Copy[] {
    if (!isRaw(path)) return [];
    if (!this.#ahead?.paths.has(path)) this.#lookUp((saved) => saved.withPinAt(path));
    const { previewSha256 } = emptyPin(phoneId, path);
    return (this.#byPinPath.get(path) ?? [])
      .filter((copy) => pinOf(copy, phoneId, previewSha256))
      .sort(byAge);
  }

  isEmpty(): boolean {
    return this.#photos.size === 0 && (this.#saved?.isEmpty() ?? true);
  }

  /** Of every version, or at least of those `sought`, some more than once, with no photo read. */
  *outlines(sought?: Sought): Iterable<Outline> {
    yield* this.#saved?.outlines(sought) ?? [];
    for (const { photo, version } of this.#byVersion.values()) {
      const [{ album, name }, { size, mtime }, alsoIn] = [photo, version, otherEntries(photo)];
      if (!sought || alsoIn || sought.sizes.has(size) || sought.names.has(name))
        yield { album, name, alsoIn, size, mtime };
    }
  }

  /** Of every version, once, with no photo read. */
  versionRows(): VersionRow[] {
    const rows = this.#saved?.versionRows().filter(({ id }) => !this.#byVersion.has(id)) ?? [];
    for (const { photo, version } of this.#byVersion.values()) {
      const { id, sha256, size, state, damaged } = version;
      rows.push({ id, sha256, size, state, damaged, album: photo.album, alsoIn: otherEntries(photo) });
    }
    return rows;
  }

  /** Every pin, or at least those `sought`, some more than once. */
  *pins(sought?: Sought): Iterable<Pin> {
    yield* this.#saved?.pins(sought) ?? [];
    for (const { version } of this.#byVersion.values()) yield* version.pins;
  }

  put(photo: Photo): void {
    this.revision++;
    for (const version of this.#photos.get(photo.id)?.versions ?? []) {
      // A version that has moved to another photo may have arrived there first.
      if (this.#byVersion.get(version.id)?.photo.id === photo.id) this.#drop(version.id);
    }
    this.#add(photo);
  }

  #lookUp(find: (saved: SavedPhotos) => Photo[]): void {
    if (!this.#saved) return;
    const reconsiders = ++this.#lookUps % LOOK_UPS_IN_A_ROUND === 0;
    if (reconsiders && this.#lookUps * LOOK_UP_COST > this.#saved.count()) this.readAll();
    else this.#load(find(this.#saved));
  }

  #load(saved: Photo[]): void {
    for (const photo of saved) if (!this.#photos.has(photo.id)) this.#add(photo);
  }

  #add(photo: Photo): void {
    this.#photos.set(photo.id, photo);
    if (isSidecar(photo))
      this.#sidecars.set(photo.album, new Set(this.#sidecars.get(photo.album)).add(photo.id));
    for (const version of photo.versions) {
      this.#drop(version.id);
      const copy = { photo, version };
      this.#byVersion.set(version.id, copy);
      file(this.#byContent, version.sha256, copy);
      for (const { path } of version.pins) file(this.#byPinPath, path, copy);
    }
  }

  /** By the keys it was filed under: its hash may have been a placeholder. */
  #drop(versionId: string): void {
    const copy = this.#byVersion.get(versionId);
    if (!copy) return;
    this.#byVersion.delete(versionId);
    unfile(this.#byContent, copy.version.sha256, copy);
    for (const { path } of copy.version.pins) unfile(this.#byPinPath, path, copy);
  }
}

function file(copies: Map<string, Copy[]>, key: string, copy: Copy): void {
  const filed = copies.get(key);
  if (!filed) copies.set(key, [copy]);
  else if (!filed.includes(copy)) filed.push(copy);
}

function unfile(copies: Map<string, Copy[]>, key: string, copy: Copy): void {
  copies.set(key, copies.get(key)?.filter((other) => other !== copy) ?? []);
}

function byAge({ version: a }: Copy, { version: b }: Copy): number {
  return a.createdAt - b.createdAt || a.id.localeCompare(b.id);
}

function standing(version: Version): number {
  if (version.state === 'purged') return 0;
  if (version.state === 'trashed') return version.damaged ? 1 : 2;
  if (version.damaged) return 3;
  return version.state === 'current' ? 5 : 4;
}

/** A pin is known by its phone and its preview's hash. */
export function pinOf(
  copy: Copy | undefined,
  phoneId: string,
  previewSha256: string | null,
): Pin | undefined {
  return copy?.version.pins.find((pin) => pin.phoneId === phoneId && pin.previewSha256 === previewSha256);
}

/** Out of the trash and, as far as is known, whole. */
export function isSafe(copy: Copy): boolean {
  return !isDeleted(copy.version) && !copy.version.damaged;
}

/** Its bytes can still be read, if only from the trash. */
export function isReadable(copy: Copy): boolean {
  return copy.version.state !== 'purged' && !copy.version.damaged;
}
