import type { FoundFile } from '../../src/store/albums/survey.ts';
import { versionsOffPhones } from '../../src/store/core/protection.ts';
import { type Follower, present } from '../../src/store/core/workspace.ts';
import type { MemoryLibrary } from '../support/memory-library.ts';

async function* streamOf(bytes: Uint8Array) {
  yield bytes;
}

/** `Albums/` on a disk that has hard links and no clones, where background work ends at once. */
export class MemoryAlbums implements Follower {
  readonly #library: MemoryLibrary;
  readonly #protected = new Set<string>();

  /** A file that a person has just saved over a photo. */
  saved: (FoundFile & { bytes: Uint8Array }) | undefined;

  readonly folder = {
    survey: async () => ({ files: this.saved ? [this.saved] : [], moves: [], waiting: [] }),
    read: () => streamOf(this.saved?.bytes),
    note: async (_path, _sha256, patch) => void Object.assign(this.saved ?? {}, patch),
    clear: async () => {
      this.saved = undefined;
    },
    fileToEdit: () => Promise.reject(new Error('The simulation has no editor')),
  };

  /** Joins the library, before any handle on it is opened. */
  constructor(library: MemoryLibrary) {
    this.#library = library;
    Object.assign(library.workspace, { follower: this });
  }

  /** The live versions whose file under `Albums/` is the stored one. */
  linked() {
    return this.#library.records().flatMap((photo) => {
      const offPhones = versionsOffPhones(present(photo, { retentionDays: null })).map(({ id }) => id);
      return photo.versions.filter(
        ({ id, state }) => state === 'current' && !this.#protected.has(id) && !offPhones.includes(id),
      );
    });
  }

  notify() {}

  async catchUp() {}

  async protect(versionId: string) {
    this.#protected.add(versionId);
  }

  async protectLater(versionIds: readonly string[]) {
    for (const id of versionIds) this.#protected.add(id);
  }

  async protectionRoom() {
    return null;
  }
}
