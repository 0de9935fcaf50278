import { EVERYTHING, type PhoneFile } from '../../../shared/phone.ts';
import { folderOf, foldersAbove, isPicture, volumeOf } from '../paths.ts';
import { isTemporary, type Listing, type WholeListing } from '../phone.ts';

/** One listing of the whole phone, with `allFiles`, read folder by folder. */
export class Tree {
  readonly whole: WholeListing;
  readonly #files: Map<string, PhoneFile[]>;
  readonly #unreadable: Map<string, WholeListing['unreadable']>;
  /** Folders that were not looked into, and entries that may be links to folders. */
  readonly #closed: Set<string>;

  /** `unreadable` are such entries in the folders that the listing left out. */
  constructor(whole: WholeListing, unreadable: { path: string }[] = []) {
    this.whole = whole;
    this.#files = Map.groupBy(whole.files, ({ path }) => folderOf(path));
    this.#unreadable = Map.groupBy(whole.unreadable, ({ path }) => folderOf(path));
    this.#closed = new Set(
      [...whole.unlisted, ...whole.unreadable, ...unreadable].map(({ path }) =>
        path === '.' ? EVERYTHING : path,
      ),
    );
  }

  /** Those with a photo or video, or with a temporary file of Albumen's. */
  folders(): string[] {
    const counts = ({ path }: { path: string }): boolean => isPicture(path) || isTemporary(path);
    return [...this.#files, ...this.#unreadable].flatMap(([folder, files]) =>
      files.some(counts) ? folder : [],
    );
  }

  /** Whether any entry was seen in it. */
  shows(folder: string): boolean {
    return this.#files.has(folder) || this.#unreadable.has(folder);
  }

  /** Whether all that the folder holds was seen. */
  isComplete(folder: string): boolean {
    const card = volumeOf(folder);
    if (card !== '' && !this.whole.cards.includes(card)) return false;
    return (
      this.#closed.size === 0 || ![folder, ...foldersAbove(folder)].some((each) => this.#closed.has(each))
    );
  }

  /** For a folder that `isComplete`. An empty one counts as gone. */
  listingOf(folder: string): Listing {
    const [files = [], unreadable = []] = [this.#files.get(folder), this.#unreadable.get(folder)];
    return { complete: true, files, unreadable, now: this.whole.now, exists: this.shows(folder) };
  }
}
