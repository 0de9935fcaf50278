import { memoize } from '../../../common/memoize.ts';
import { sha256Of } from '../../../common/sha256.ts';
import { hasCode } from '../../../shared/errors.ts';
import type { Source, Unreached } from '../../../shared/good-bytes.ts';
import type { Copy } from '../../../shared/photo.ts';
import type { Place } from '../../../shared/status.ts';
import { isReadable } from '../catalogue.ts';
import type { Context } from '../context.ts';
import type { Presence } from '../copies/copies.ts';
import { withRetries } from '../failures.ts';
import type { VisibleFiles } from '../library.ts';
import type { Phone } from '../phone.ts';
import { placesOf } from '../status/places.ts';

/** Bytes that have just been hashed and found right. They can change meanwhile, so whoever reads them checks again. */
export interface Found {
  from: Source;
  read(): AsyncIterable<Uint8Array>;
}

interface Candidate extends Unreached {
  /** Null while it is away. */
  find: (() => Promise<Found | undefined>) | null;
}

/** Looks for the bytes of damaged versions. It keeps the listings it makes, so it serves one pass. */
export class GoodBytes {
  readonly #context: Context;
  readonly #phones: readonly Phone[];
  readonly #visible: VisibleFiles | undefined;
  readonly #listingOf = memoize((phone: Phone) => withRetries(this.#context.sources, () => phone.listAll()));
  #copies: Promise<Presence[]> | undefined;
  /** By location. A second copy that is away may take long to say so, and is asked once. */
  readonly #away = new Set<string>();

  constructor(context: Context, phones: readonly Phone[]) {
    this.#context = context;
    this.#phones = phones;
    this.#visible = context.library.visibleFiles?.();
  }

  /** Each place that has them, nearest first. Adds to `unreached` those that may, and could not be looked at. */
  async *of(copy: Copy, unreached: Unreached[]): AsyncIterable<Found> {
    const twin = await this.#inLibrary(copy).catch(() => undefined);
    if (twin) yield twin;
    const places = await this.#placesOf(copy);
    for (const { find, kind, name } of await this.#candidates(copy, places)) {
      if (!find) {
        unreached.push({ kind, name });
        continue;
      }
      const found = await withRetries(this.#context.sources, find).catch((error: unknown) => {
        if (hasCode(error, 'copy-unavailable')) this.#away.add(name);
        if (!hasCode(error, 'damaged')) unreached.push({ kind, name });
      });
      if (found) yield found;
    }
    unreached.push(...this.#unplugged(places));
  }

  /** Phones are as last seen, since those that are connected are searched anyway. */
  async #placesOf(copy: Copy): Promise<Place[]> {
    const phones = this.#context.index.albums.phones().map((info) => ({ info }));
    const copies = await this.#secondCopies();
    const [places = []] = await placesOf(this.#context, [copy], { phones, verifiedAt: null, copies });
    for (const { kind, state, location } of places)
      if (kind === 'copy' && state === 'away') this.#away.add(location);
    return places;
  }

  async #secondCopies(): Promise<Presence[]> {
    this.#copies ??= this.#context.copies.presence();
    return (await this.#copies).map((each) =>
      this.#away.has(each.entry.location) ? { ...each, copy: null } : each,
    );
  }

  async #candidates(copy: Copy, places: Place[]): Promise<Candidate[]> {
    const { library } = this.#context;
    const lacking = new Set(
      places.filter(({ kind, state }) => kind === 'copy' && state === 'missing').map(({ id }) => id),
    );
    const { sha256 } = copy.version;
    const visible = this.#visible;
    const inAlbums = async (): Promise<Found | undefined> => {
      const location = await visible?.find(copy.version, copy.photo);
      if (!visible || location === undefined) return undefined;
      return { from: { kind: 'albums', location }, read: () => visible.read(location) };
    };
    const archives = library.ownArchives;
    const file = places.find(
      ({ kind, state }) => kind === 'archive' && (state === 'original' || state === 'away'),
    );
    const inArchive = async (): Promise<Found | undefined> =>
      archives &&
      file &&
      checked(
        { from: { kind: 'archive', location: file.location }, read: () => archives.read(copy.version) },
        sha256,
      );
    return [
      { kind: 'albums', name: library.location, find: inAlbums },
      ...(archives && file ? [{ kind: 'archive', name: file.location, find: inArchive } as const] : []),
      ...(await this.#secondCopies())
        .filter(({ entry }) => !lacking.has(entry.id))
        .map(
          ({ entry: { location }, copy: second }): Candidate => ({
            kind: 'copy',
            name: location,
            find:
              second &&
              (() => checked({ from: { kind: 'copy', location }, read: () => second.read(sha256) }, sha256)),
          }),
        ),
      ...this.#phones.map(
        (phone): Candidate => ({
          kind: 'phone',
          name: phone.info.name,
          find: () => this.#onPhone(phone, copy, places),
        }),
      ),
    ];
  }

  async #inLibrary({ version: { id, sha256 } }: Copy): Promise<Found | undefined> {
    const { library, follower } = this.#context;
    const twin = follower.catalogue.best(sha256);
    if (!twin || twin.version.id === id || !isReadable(twin)) return undefined;
    const from: Source = { kind: 'library', location: `${twin.photo.album}/${twin.photo.name}` };
    return checked({ from, read: () => library.read(twin.version.id) }, sha256);
  }

  /** Under any name, in any folder. */
  async #onPhone(
    phone: Phone,
    { version: { sha256, size } }: Copy,
    places: Place[],
  ): Promise<Found | undefined> {
    const listing = this.#listingOf(phone);
    const { files, unlisted } = await listing;
    const sized = files.filter((file) => file.size === size);
    const hashes = sized.length > 0 ? await phone.hash(sized.map(({ path }) => path)) : undefined;
    const file = sized.find(({ path }) => hashes?.get(path) === sha256);
    if (file) {
      const from: Source = { kind: 'phone', location: file.path, phoneName: phone.info.name };
      return { from, read: () => phone.read(file) };
    }
    const [unseen] = unlisted;
    if (unseen && holdersAmong(places).has(phone.info.id)) throw new Error(unseen.reason);
    return undefined;
  }

  #unplugged(places: Place[]): Unreached[] {
    const holders = holdersAmong(places);
    for (const { info } of this.#phones) holders.delete(info.id);
    return [...holders.values()].map((name) => ({ kind: 'phone', name }));
  }
}

/** By id, the names of the phones that had the original itself when they were last seen. */
function holdersAmong(places: Place[]): Map<string, string> {
  const originals = places.filter(({ kind, state }) => kind === 'phone' && state === 'original');
  return new Map(originals.map(({ id, name }) => [id, name]));
}

async function checked(found: Found, sha256: string): Promise<Found | undefined> {
  return (await sha256Of(found.read())) === sha256 ? found : undefined;
}
