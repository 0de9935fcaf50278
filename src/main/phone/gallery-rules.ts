import { posix } from 'node:path';
import { mediaKindOf } from '../../shared/media-kind.ts';
import type { PhoneFile } from '../../shared/phone.ts';
import { isPrivate, isWalked } from '../sync/paths.ts';
import type { ListingScope, WholeListing } from '../sync/phone.ts';
import { isTopFolder } from './paths.ts';

/** Hides its folder and everything below from galleries. Android ignores one at the top of a volume. */
export const NO_MEDIA = '.nomedia';

/** Gathers a listing of a whole phone from what a walk comes across, keeping to its scope. */
export class ListingBuilder {
  readonly listing: WholeListing;
  readonly #scope: ListingScope;

  constructor(scope: ListingScope, now: number, cards: string[] = []) {
    this.#scope = scope;
    this.listing = { files: [], unreadable: [], unlisted: [], hidden: [], cards, now };
  }

  enters(folder: string): boolean {
    return this.#scope.everything ? !isPrivate(folder) : isWalked(folder);
  }

  /** Notes a `.nomedia`, and says whether the file is to be added. */
  meets(path: string): boolean {
    const folder = posix.dirname(path);
    if (path.endsWith(`/${NO_MEDIA}`) && !isTopFolder(folder)) this.listing.hidden.push(folder);
    if (this.#scope.except?.has(folder)) return false;
    if (this.#scope.allFiles) return this.enters(folder);
    if (!this.enters(path)) return false;
    return this.#scope.everything === true || mediaKindOf(path) !== undefined;
  }

  /** The file, or why it is unreadable. */
  add(path: string, found: PhoneFile | string): void {
    if (typeof found === 'string') this.listing.unreadable.push({ path, reason: found });
    else this.listing.files.push(found);
  }

  /** Systems keep folders with dot names to themselves, so one that is closed is no gap. */
  cannotList(folder: string, reason: string): void {
    if (isWalked(folder)) this.listing.unlisted.push({ path: folder, reason });
  }
}
