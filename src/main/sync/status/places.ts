import { tolerating } from '../../../shared/errors.ts';
import { type Copy, isDeleted } from '../../../shared/photo.ts';
import type { Place, PlaceState, Stored } from '../../../shared/status.ts';
import { SHARED_WITH } from '../../../shared/status-words.ts';
import { isSafe } from '../catalogue.ts';
import type { Context } from '../context.ts';
import type { Presence } from '../copies/copies.ts';
import { isUnconfirmed } from '../scan/conversions.ts';
import { placesInArchives } from './archives.ts';
import { placesOnPhone } from './phone-places.ts';
import { type Lacking, SizeCheck } from './sizes.ts';
import type { Surroundings } from './surroundings.ts';

export interface Scope extends Surroundings {
  /** Only these second copies, which the caller has already reached. Otherwise all. */
  copies?: readonly Presence[];
  withoutArchives?: boolean;
  /** For how many milliseconds an earlier check by `sizes` stands. */
  maxAge?: number;
}

/**
 * For each of these versions, where its content is now: the library, archives, each second copy, and files on phones.
 * The caller has refreshed the catalogue.
 */
export async function placesOf(
  context: Context,
  wanted: readonly Copy[],
  { phones, verifiedAt, copies, withoutArchives, maxAge }: Scope,
  sizes = new SizeCheck(context),
): Promise<Place[][]> {
  const { index, library } = context;
  const { catalogue } = context.follower;
  const stored = wanted.map((copy) => catalogue.best(copy.version.sha256, copy.version.id) ?? copy);
  const identities = new Set(wanted.flatMap(identitiesOf));
  const [lacking, inArchives, inCopies, onPhones] = await Promise.all([
    sizes.check(
      stored.filter((copy) => isSafe(copy) && !copy.version.archived).map(({ version }) => version),
      maxAge,
    ),
    withoutArchives ? [] : placesInArchives(context, stored),
    placesInCopies(context, copies, [...new Set(wanted.map(({ version }) => version.sha256))]),
    Promise.all(phones.map((phone) => placesOnPhone(context, phone, identities))),
  ]);
  const device = context.copies.libraryDevice();
  const byIdentity = Map.groupBy(onPhones.flat(), ({ identity }) => identity);

  function inLibrary(copy: Copy): Place {
    const { id, createdAt } = copy.version;
    const state = stateInLibrary(copy, lacking);
    const hashedAt = Math.max(createdAt, verifiedAt ?? 0, index.readBacks.at(library.id, id) ?? 0);
    return {
      kind: 'library',
      id: library.id,
      name: 'Your library',
      location: library.location,
      device,
      state,
      current: state !== 'away',
      hashedAt: state === 'damaged' || state === 'missing' ? null : hashedAt,
      counts: state === 'original',
    };
  }

  const placesOfOne = ({ photo, version }: Copy, position: number): Place[] => [
    inLibrary(stored[position] ?? { photo, version }),
    ...(inArchives[position] ?? []),
    ...inCopies.map((placeOf) => placeOf(version.sha256)),
    ...identitiesOf({ photo, version })
      .flatMap((sha256) => byIdentity.get(sha256) ?? [])
      .map(({ identity, ...place }): Place => {
        const isAnother = identity !== version.sha256 && place.state !== 'changed';
        return isAnother ? { ...place, state: 'other-version' } : place;
      }),
  ];
  return wanted.map((copy, position) => {
    const places = placesOfOne(copy, position);
    if (!isUnconfirmed(context, copy.version)) return places;
    return places.map((place) => (place.kind === 'archive' ? place : { ...place, overMtp: true }));
  });
}

/** `version` may bring a SHA-256 that a library which records only SHA-1 has not learnt. */
function identitiesOf({ photo, version }: Copy): string[] {
  return [...new Set([...photo.versions, version].map(({ sha256 }) => sha256))];
}

function stateInLibrary({ version }: Copy, lacking: Lacking): PlaceState {
  if (version.locked) return 'away';
  if (version.state === 'purged' || version.archived) return 'missing';
  const lack = lacking.get(version.id);
  if (version.damaged || lack?.damaged) return 'damaged';
  if (lack) return 'away';
  return isDeleted(version) ? 'trashed' : 'original';
}

/** For each second copy, the place of any of these contents. */
async function placesInCopies(
  { copies, index }: Context,
  reached: readonly Presence[] | undefined,
  sha256s: string[],
): Promise<((sha256: string) => Place)[]> {
  return Promise.all(
    (reached ?? (await copies.presence())).map(async ({ entry: { id, location, sameDiskAs }, copy }) => {
      const holds = await copy?.holds(sha256s).catch(tolerating());
      const hashed = index.copies.among(id, sha256s);
      return (sha256: string): Place => {
        const state = !holds ? 'away' : holds.has(sha256) ? 'original' : 'missing';
        return {
          kind: 'copy',
          id,
          name: sameDiskAs ? `Second copy, on the same disk as ${SHARED_WITH[sameDiskAs]}` : 'Second copy',
          location,
          device: copy?.device ?? null,
          state,
          current: holds !== undefined,
          hashedAt: state === 'missing' ? null : (hashed.get(sha256) ?? null),
          counts: state === 'original' && sameDiskAs === null,
        };
      };
    }),
  );
}

export function storedAmong(places: readonly Place[]): Stored {
  const has = (kind: Place['kind'], state: PlaceState): boolean =>
    places.some((place) => place.kind === kind && place.state === state);
  if (has('library', 'original')) return 'library';
  if (has('archive', 'original')) return 'archive';
  return has('library', 'away') || has('archive', 'away') ? 'unchecked' : 'lost';
}

/** What a purge would leave nowhere. A second copy does not count, since the purge reaches it too. */
export interface LastOriginals {
  all: Copy[];
  /** Those of them that seem to be on a phone still, where the file has been shrunk or edited. */
  changed: Copy[];
}

export function lastOriginalsAmong(trashed: readonly Copy[], places: readonly Place[][]): LastOriginals {
  const last: LastOriginals = { all: [], changed: [] };
  for (const [position, copy] of trashed.entries()) {
    const reason = copy.version.trash?.reason;
    if (reason === 'degraded' || reason === 'mismatched') continue;
    const itsPlaces = places[position]?.filter(({ kind }) => kind !== 'copy') ?? [];
    if (itsPlaces.some(({ state, current }) => state === 'original' && current)) continue;
    last.all.push(copy);
    if (itsPlaces.some(({ state }) => state === 'changed' || state === 'other-version'))
      last.changed.push(copy);
  }
  return last;
}
