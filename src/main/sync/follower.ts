import pLimit from 'p-limit';
import type { Sources } from '../../common/sources.ts';
import type { AlbumChange } from '../../shared/library.ts';
import { isDeleted, type Photo } from '../../shared/photo.ts';
import type { LibraryStore } from '../db/libraries.ts';
import { Catalogue } from './catalogue.ts';
import { withRetries } from './failures.ts';
import type { LibraryCatalogue } from './library.ts';

export type CursorStore = Pick<LibraryStore, 'followed' | 'follow'>;

/** Keeps a catalogue in step with a library's change feed. */
export class Follower {
  readonly #library: LibraryCatalogue;
  readonly #store: CursorStore;
  readonly #sources: Sources;
  readonly #exclusively = pLimit(1);
  #catalogue: Catalogue;
  #cursor: string | null;

  constructor(library: LibraryCatalogue, store: CursorStore, sources: Sources) {
    const followed = store.followed(library.id);
    this.#library = library;
    this.#store = store;
    this.#sources = sources;
    this.#catalogue = new Catalogue(library.id, followed?.photos);
    this.#catalogue.albumChanges = followed?.albumChanges ?? [];
    this.#cursor = followed?.cursor ?? null;
  }

  /** As of the last refresh. */
  get catalogue(): Catalogue {
    return this.#catalogue;
  }

  get cursor(): string | null {
    return this.#cursor;
  }

  refresh(): Promise<Catalogue> {
    return this.#exclusively(async () => {
      // A partial feed would look like lost photos, so nothing is applied until it ends.
      let changed: Photo[] = [];
      let reset = false;
      let albumChanges: AlbumChange[] = [];
      let page = { cursor: this.#cursor, more: true };
      while (page.more) {
        const changes = await withRetries(this.#sources, () => this.#library.changes(page.cursor));
        if (changes.reset) [changed, reset] = [[], true];
        for (const photo of changes.photos) changed.push(photo);
        albumChanges = changes.albumChanges ?? [];
        page = changes;
      }
      if (reset) changed = this.#tombstonesBeside(changed).concat(changed);
      if (page.cursor !== null && (reset || changed.length > 0 || page.cursor !== this.#cursor)) {
        this.#store.follow(this.#library.id, changed, page.cursor, reset, albumChanges);
      }
      if (reset) this.#catalogue = new Catalogue(this.#library.id);
      for (const photo of changed) this.#catalogue.put(photo);
      if (albumChanges.length !== this.#catalogue.albumChanges.length) this.#catalogue.revision++;
      this.#catalogue.albumChanges = albumChanges;
      this.#cursor = page.cursor;
      return this.#catalogue;
    });
  }

  /** Deleted photos that the library has forgotten, remembered so that they are not uploaded again. */
  #tombstonesBeside(listed: Photo[]): Photo[] {
    const ids = new Set(listed.flatMap((photo) => [photo.id, ...photo.versions.map(({ id }) => id)]));
    const forgotten = (photo: Photo): boolean =>
      !ids.has(photo.id) && photo.versions.every((version) => isDeleted(version) && !ids.has(version.id));
    return [...this.#catalogue.photos()].filter(forgotten).map((photo) => ({
      ...photo,
      versions: photo.versions.map((version) => ({ ...version, state: 'purged', pins: [] })),
    }));
  }
}
