import { posix } from 'node:path';
import { pathIn } from '../../sync/paths.ts';
import type { Listing } from '../../sync/phone.ts';
import { disconnected, UNLISTED } from '../failures.ts';
import { isTopFolder } from '../paths.ts';
import { examine, findEntries } from './find.ts';
import type { Identity } from './identity.ts';
import type { Link } from './link.ts';
import { quote, type Shell } from './shell.ts';
import { ANDROID_11, absolute, EXIT, requireVolume } from './storage.ts';
import { type Entry, listEntries } from './sync.ts';
import { SyncPool } from './sync-pool.ts';

type Contents =
  { complete: true; entries: Entry[]; now: number; exists: boolean } | Extract<Listing, { complete: false }>;

/** Lists folders, and says that one is complete only when that is known. */
export class Lister {
  readonly #shell: Shell;
  readonly #identity: Identity;
  /** Not shared with reads, so that a listing never waits behind a long one. */
  readonly #pool: SyncPool;

  constructor(link: Link, shell: Shell, identity: Identity) {
    this.#shell = shell;
    this.#identity = identity;
    this.#pool = new SyncPool(link);
  }

  async list(folder: string): Promise<Listing> {
    const contents = await this.#contents(folder);
    if (!contents.complete) return contents;
    const { entries, ...facts } = contents;
    const listing: Listing = { ...facts, files: [], unreadable: [] };
    for (const entry of entries) {
      const path = pathIn(folder, entry.name);
      const found = examine(entry, path);
      if (typeof found === 'string') listing.unreadable.push({ path, reason: found });
      else if (found) listing.files.push(found);
    }
    return listing;
  }

  /** None if the folder cannot be read. */
  async names(folder: string): Promise<string[]> {
    const contents = await this.#contents(folder);
    return contents.complete ? contents.entries.map(({ name }) => name) : [];
  }

  async #contents(folder: string): Promise<Contents> {
    const cannotRead: Contents = { complete: false, reason: `The phone cannot read ${folder}.` };
    const { code, now } = await this.#enter(folder);
    if (code === EXIT.locked) return { complete: false, reason: UNLISTED.locked };
    if (code === EXIT.unmounted) return { complete: false, reason: 'The card is not in the phone.' };
    if (code === EXIT.noFolder && !isTopFolder(folder)) {
      // Missing, denied and failing all look alike. Only the parent's own listing proves absence.
      const parent = await this.#contents(posix.dirname(folder));
      if (!parent.complete) return parent;
      const isThere = parent.entries.some(({ name }) => name === posix.basename(folder));
      return isThere ? cannotRead : { ...parent, entries: [], exists: false };
    }
    const entries = code === 0 && (await this.#entries(absolute(folder)));
    // A card pulled out meanwhile just ends the entries early.
    if (!entries || (await this.#enter(folder)).code !== 0) return cannotRead;
    return { complete: true, entries, now, exists: true };
  }

  /** Checks the phone, the volume and the folder, and reads the phone's clock. */
  async #enter(folder: string): Promise<{ code: number; now: number }> {
    const { code, stdout } = await this.#shell(`
${this.#identity.requireSamePhone}
${requireVolume(folder)}
cd ${quote(absolute(folder))} || exit ${EXIT.noFolder}
date +%s`);
    if (code === EXIT.otherPhone) throw disconnected();
    return { code, now: Number(stdout) };
  }

  async #entries(dir: string): Promise<Entry[] | undefined> {
    if (this.#identity.sdk >= ANDROID_11) {
      // Three times as fast, but a folder that cannot be opened looks empty.
      const entries = await this.#pool.use((wire) => listEntries(wire, dir));
      if (entries.length > 0) return entries;
    }
    return findEntries(this.#shell, dir);
  }
}
