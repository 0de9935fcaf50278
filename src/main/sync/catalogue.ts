import { type Copy, isDeleted, type Photo, type Version } from '../../shared/photo.ts';

/** A preview that a path is known to have held. */
export interface FormerPreview {
  identity: string;
  versionId: string | null;
  previewSha256: string;
}

/** Every photo of one library, looked up by id, version and content. */
export class Catalogue {
  readonly libraryId: string;
  /** Goes up with every change, so that what is derived from it can be cached. */
  revision = 0;
  readonly #photos = new Map<string, Photo>();
  readonly #byVersion = new Map<string, Copy>();
  readonly #byContent = new Map<string, Copy[]>();

  constructor(libraryId: string, photos: Iterable<Photo> = []) {
    this.libraryId = libraryId;
    for (const photo of photos) this.put(photo);
  }

  photos(): MapIterator<Photo> {
    return this.#photos.values();
  }

  copies(): MapIterator<Copy> {
    return this.#byVersion.values();
  }

  photo(photoId: string): Photo | undefined {
    return this.#photos.get(photoId);
  }

  copy(versionId: string | null): Copy | undefined {
    return versionId === null ? undefined : this.#byVersion.get(versionId);
  }

  /**
   * The copy of this content that is safest to stand on, and among equals the `preferred` version.
   * An upload that was discarded as mismatched never counts.
   */
  best(sha256: string, preferred: string | null = null): Copy | undefined {
    const rank = ({ version }: Copy): number => standing(version) * 2 + Number(version.id === preferred);
    let best: Copy | undefined;
    for (const copy of this.#byContent.get(sha256) ?? []) {
      if (copy.version.trash?.reason === 'mismatched') continue;
      if (!best || (rank(copy) - rank(best) || best.version.id.localeCompare(copy.version.id)) > 0)
        best = copy;
    }
    return best;
  }

  /** The previews that a phone was last known to hold, by path. A vanished one leaves its pin behind. */
  pinsOn(phoneId: string): Map<string, FormerPreview[]> {
    const previews = new Map<string, FormerPreview[]>();
    for (const { version } of this.copies()) {
      for (const { path, previewSha256, phoneId: holder } of version.pins) {
        if (holder !== phoneId) continue;
        const preview = { identity: version.sha256, versionId: version.id, previewSha256 };
        previews.set(path, [...(previews.get(path) ?? []), preview]);
      }
    }
    return previews;
  }

  put(photo: Photo): void {
    this.revision++;
    for (const version of this.#photos.get(photo.id)?.versions ?? []) {
      // A version that has moved to another photo may have arrived there first.
      if (this.#byVersion.get(version.id)?.photo.id === photo.id) this.#drop(version);
    }
    this.#photos.set(photo.id, photo);
    for (const version of photo.versions) {
      this.#drop(version);
      const copy = { photo, version };
      this.#byVersion.set(version.id, copy);
      this.#byContent.set(version.sha256, [...(this.#byContent.get(version.sha256) ?? []), copy]);
    }
  }

  #drop(version: Version): void {
    // It may have been filed under a placeholder for its hash.
    const sha256 = this.#byVersion.get(version.id)?.version.sha256;
    if (sha256 === undefined) return;
    this.#byVersion.delete(version.id);
    const others = this.#byContent.get(sha256)?.filter((copy) => copy.version.id !== version.id);
    this.#byContent.set(sha256, others ?? []);
  }
}

function standing(version: Version): number {
  if (version.state === 'purged') return 0;
  if (version.state === 'trashed') return version.damaged ? 1 : 2;
  if (version.damaged) return 3;
  return version.state === 'current' ? 5 : 4;
}

/** Out of the trash and, as far as is known, whole. */
export function isSafe(copy: Copy): boolean {
  return !isDeleted(copy.version) && !copy.version.damaged;
}

/** Its bytes can still be read, if only from the trash. */
export function isReadable(copy: Copy): boolean {
  return copy.version.state !== 'purged' && !copy.version.damaged;
}
