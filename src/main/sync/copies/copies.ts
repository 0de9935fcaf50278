import { isSameDevice } from '../../../common/device.ts';
import { PromiseCache } from '../../../common/promise-cache.ts';
import { sha256Of } from '../../../common/sha256.ts';
import type { Sources } from '../../../common/sources.ts';
import type { CopySecret, CopyState, UnusedCopy } from '../../../shared/copies.ts';
import { explain, hasCode, misuse, tolerating } from '../../../shared/errors.ts';
import { isDeleted, type Version } from '../../../shared/photo.ts';
import type { CopiedPhotos } from '../../../store/backup/copy-photos.ts';
import type { Index } from '../../db/index.ts';
import type { Catalogue } from '../catalogue.ts';
import type { Follower } from '../follower.ts';
import type { Library } from '../library.ts';
import type { SecondCopy, UpdateOptions } from '../second-copy.ts';
import { type CopyEntry, type CopyList, sortCopies } from './copy-list.ts';

interface Parts {
  index: Index;
  library: Library;
  follower: Follower;
  sources: Sources;
}

/** Whether a copy answers just now. */
export interface Presence {
  entry: CopyEntry;
  /** Null while it is away. */
  copy: SecondCopy | null;
  problem: string | null;
}

export interface CopyLook {
  state: CopyState;
  /** By SHA-256, when each content that it holds was last hashed there. Null if that is not on record. */
  contents: ReadonlyMap<string, number | null>;
}

/** The library's second copies, and the evidence of what each holds. */
export class Copies {
  readonly #parts: Parts;
  readonly #list: CopyList;
  readonly #opened = new PromiseCache<SecondCopy>();

  constructor(parts: Parts, list: CopyList) {
    this.#parts = parts;
    this.#list = list;
  }

  /** Those in use, with none of them asked anything. */
  entries(): CopyEntry[] {
    return sortCopies(this.#list, this.#parts.library).inUse;
  }

  unused(): UnusedCopy[] {
    return sortCopies(this.#list, this.#parts.library).unused;
  }

  /** The library's own disk or host. */
  libraryDevice(): string | null {
    return this.#list.deviceOf(this.#parts.library);
  }

  /** Asks each whether it is there, and compares their disks. Reads no listing. */
  async presence(): Promise<Presence[]> {
    const found = await Promise.all(this.entries().map((entry) => this.#reach(entry)));
    if (found.length === 0) return [];
    const library = this.libraryDevice();
    const counted: (string | null)[] = [];
    return found.map(({ entry, copy, problem }) => {
      if (!copy) return { entry, copy, problem };
      const shares = (device: string | null): boolean => isSameDevice(device, copy.device);
      const sameDiskAs = shares(library) ? 'library' : counted.some(shares) ? 'copy' : null;
      if (sameDiskAs === null) counted.push(copy.device);
      if (sameDiskAs !== entry.sameDiskAs) this.#note(entry.id, { sameDiskAs });
      return { entry: { ...entry, sameDiskAs }, copy, problem };
    });
  }

  /** With `fresh`, each that is here is asked what it holds at its size. Otherwise the index says. */
  async look({ fresh }: { fresh: boolean } = { fresh: true }): Promise<CopyLook[]> {
    const found = await this.presence();
    if (found.length === 0) return [];
    const wanted = contentsToHold(await this.#parts.follower.refresh());
    return Promise.all(
      found.map(async (presence) => {
        const { entry, copy } = presence;
        const contents = this.#parts.index.copies.of(entry.id);
        if (!copy || (!fresh && contents.size > 0)) return lookOf(presence, contents, wanted);
        try {
          this.#reconcile(entry.id, contents, await copy.holds());
          return lookOf(presence, contents, wanted);
        } catch (error) {
          return lookOf({ entry, copy: null, problem: explain(error) }, contents, wanted);
        }
      }),
    );
  }

  /** Lists it, and copies nothing yet. A copy that is listed already takes its new location or secret. */
  async add(location: string, secret?: CopySecret): Promise<CopyEntry> {
    const { library } = this.#parts;
    const copy = await this.#list.begin(location, library, secret);
    await copy.close();
    const { id, kind } = copy;
    const atItsPlace = (entry: CopyEntry): boolean => kind !== 'server' && entry.location === copy.location;
    const earlier = this.#all().filter((entry) => entry.id === id || atItsPlace(entry));
    const same = earlier.find((entry) => entry.id === id);
    for (const entry of earlier) await (entry === same ? this.#close(id) : this.remove(entry.id));
    const unknown = { sameDiskAs: null, completedAt: null, verifiedAt: null, triedAt: null };
    this.#list.put({ ...unknown, ...same, id, kind, libraryId: library.id, location: copy.location }, id);
    await this.presence();
    return this.find(id);
  }

  /** What it already has of archives stays there. */
  includeArchives(which: string, included: boolean): void {
    const entry = this.find(which);
    this.#list.put({ ...entry, withoutArchives: !included || undefined }, entry.id);
  }

  /** Takes it off the list, and leaves its files where they are. */
  async remove(id: string): Promise<void> {
    this.#list.remove(this.find(id));
    await this.#close(id);
    this.#record(() => this.#parts.index.copies.clear(id));
  }

  /** Any listed copy, by its id or its location. One in use comes first. */
  find(id: string): CopyEntry {
    const entry = [...this.entries(), ...this.#all()].find((each) => each.id === id || each.location === id);
    if (entry) return entry;
    throw misuse(`There is no second copy ${id}.`, 'Give one that the list of copies shows.');
  }

  /** Evidence is written as it goes. Rejects with `copy-unavailable` if the copy is away, or goes away. */
  async update(
    which: string,
    options: UpdateOptions & { onBegun?(id: string): void } = {},
  ): Promise<CopiedPhotos> {
    const { index, library, sources } = this.#parts;
    const entry = this.find(which);
    if (this.unused().some(({ id }) => id === entry.id)) {
      const message = `${entry.location} is no second copy of the library that is in use.`;
      throw misuse(message, 'Change the library back, or remove it from the list.');
    }
    const copy = await this.#open(entry);
    const { id } = copy;
    const began = sources.now();
    if (!options.photoIds) {
      // One that is away has not been tried, and is as soon as it is back.
      await copy.holds([]);
      this.#note(id, { triedAt: began });
    }
    options.onBegun?.(id);
    const update = await copy.update(library, {
      ...options,
      archives: !entry.withoutArchives,
      onHashed: (sha256s) => this.#record(() => index.copies.put(id, sha256s, sources.now())),
    });
    if (options.photoIds) return update;
    this.#reconcile(id, index.copies.of(id), await copy.holds());
    if (options.thorough) this.#note(id, { verifiedAt: began });
    if (update.failed.length === 0) this.#note(id, { completedAt: began });
    return update;
  }

  /** Whether the copy gives back this content whole, just now. Rejects if it is away. */
  async readsBack(copy: SecondCopy, sha256: string): Promise<boolean> {
    const { index, sources } = this.#parts;
    const found = await sha256Of(copy.read(sha256)).catch(tolerating('damaged'));
    const isWhole = found === sha256;
    this.#record(() =>
      isWhole ? index.copies.put(copy.id, [sha256], sources.now()) : index.copies.remove(copy.id, [sha256]),
    );
    return isWhole;
  }

  async close(): Promise<void> {
    await this.#close();
  }

  #all(): CopyEntry[] {
    return this.#list.entries(this.#parts.library.id);
  }

  async #reach(entry: CopyEntry): Promise<Presence> {
    try {
      const copy = await this.#open(entry);
      await copy.holds([]);
      return { entry: { ...entry, id: copy.id, unidentified: false }, copy, problem: null };
    } catch (error) {
      return { entry, copy: null, problem: explain(error) };
    }
  }

  #open(entry: CopyEntry): Promise<SecondCopy> {
    return this.#opened.get(entry.id, async () => {
      const copy = await this.#list.open(entry, this.#parts.library);
      if (entry.unidentified) this.#note(entry.id, { id: copy.id, unidentified: undefined });
      return copy;
    });
  }

  async #close(id?: string): Promise<void> {
    await Promise.all((await this.#opened.forget(id)).map((copy) => copy.close()));
  }

  /** Makes `contents`, and the index, agree with what the copy holds. */
  #reconcile(id: string, contents: Map<string, number | null>, held: Set<string>): void {
    const gone = [...contents.keys().filter((sha256) => !held.has(sha256))];
    const unrecorded = [...held.values().filter((sha256) => !contents.has(sha256))];
    for (const sha256 of gone) contents.delete(sha256);
    for (const sha256 of unrecorded) contents.set(sha256, null);
    if (gone.length + unrecorded.length === 0) return;
    const { copies } = this.#parts.index;
    this.#record(() => {
      copies.remove(id, gone);
      // An update under way may have recorded some of them meanwhile, with their times.
      const recorded = copies.of(id);
      copies.put(
        id,
        unrecorded.filter((sha256) => !recorded.has(sha256)),
        null,
      );
    });
  }

  /** A copy that was removed meanwhile stays removed. */
  #note(id: string, facts: Partial<CopyEntry>): void {
    const entry = this.#all().find((each) => each.id === id);
    if (entry) this.#ifWritable(() => this.#list.put({ ...entry, ...facts }, id));
  }

  #record(work: () => void): void {
    this.#ifWritable(() => this.#parts.index.transaction(work));
  }

  /** A home with no room for the evidence must not stop the copying. The next look finds it again. */
  #ifWritable(work: () => void): void {
    try {
      if (this.#list.writable) work();
    } catch (error) {
      if (!hasCode(error, 'home-unavailable')) throw error;
    }
  }
}

/** By SHA-256: each content that a complete copy holds. */
type Wanted = Map<string, Pick<Version, 'size' | 'archived'>>;

function contentsToHold(catalogue: Catalogue): Wanted {
  const sizes: Wanted = new Map();
  for (const { version } of catalogue.copies()) {
    const isPinned = version.state === 'trashed' && version.pins.length > 0;
    if (version.archived && (version.damaged || sizes.has(version.sha256))) continue;
    if (isPinned || !isDeleted(version)) sizes.set(version.sha256, version);
  }
  return sizes;
}

function lookOf(
  { entry, copy, problem }: Presence,
  contents: CopyLook['contents'],
  wanted: Wanted,
): CopyLook {
  const { id, kind, location, sameDiskAs, completedAt, verifiedAt } = entry;
  const [held, lacks] = [
    { count: 0, size: 0 },
    { count: 0, size: 0 },
  ];
  for (const [sha256, { size, archived }] of wanted) {
    if (archived && entry.withoutArchives) continue;
    const tally = contents.has(sha256) ? held : lacks;
    tally.count++;
    tally.size += size;
  }
  const place = { id, kind, location, device: copy?.device ?? null, here: copy !== null, problem };
  const holding = { held, lacks, complete: lacks.count === 0, completedAt, verifiedAt };
  return {
    state: {
      ...place,
      archives: !entry.withoutArchives,
      sameDiskAs,
      counts: sameDiskAs === null,
      ...holding,
    },
    contents,
  };
}
