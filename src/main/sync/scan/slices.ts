// Fills an empty cache of unchanged files with only a few of their records in memory at a time.

import { isMtp } from '../../../shared/mtp.ts';
import { hashKeyOf } from '../../db/hashes.ts';
import type { Asset } from '../../db/schema.ts';
import { Catalogue } from '../catalogue.ts';
import type { PhoneContext } from '../context.ts';
import { folderOf } from '../paths.ts';
import { contentsOf } from '../plan/lookup.ts';
import { settledIn } from '../plan/planner.ts';
import type { IndexSnapshot, ScannedAlbum, ScannedFile, Snapshots } from '../plan/snapshot.ts';
import type { Ignores, Settled } from '../plan/unchanged.ts';
import { unhashed } from './listing.ts';
import { markKept } from './retagged.ts';
import { useCachedHash } from './scan.ts';

const SLICE = 1000;

export interface Slicing {
  albums: ScannedAlbum[];
  ignores: Ignores;
  /** The planner's input, but for the files and their records, as it is at the moment of the call. */
  surroundings(): Omit<Snapshots, 'phone' | 'library' | 'index'> & { index: Omit<IndexSnapshot, 'assets'> };
}

/**
 * If `paths` are more than a slice, records those that the planner finds settled on their cached hashes alone.
 * The rest, and every file of their identities, are left to the plan itself. Returns whether any was recorded.
 * It is one transaction, since the cache must never hold only some files of an identity.
 */
export function settleInSlices(
  context: PhoneContext,
  slicing: Slicing,
  paths: string[],
  size = SLICE,
): boolean {
  if (paths.length <= size) return false;
  const { index, phone } = context;
  const phoneId = phone.info.id;
  const settle = settler(context, slicing);
  return index.transaction(() => {
    const rest: string[] = [];
    let hasGrown = false;
    for (const slice of slicesOf(paths, size, index.unchanged.duplicates(phoneId))) {
      const left = new Set(slice);
      for (const { row } of settle(slice)) {
        index.unchanged.put(row);
        left.delete(row.path);
        hasGrown = true;
      }
      for (const path of left) rest.push(path);
    }
    if (!hasGrown) return false;
    for (const slice of slicesOf(rest, size)) {
      const hashes = [...index.hashes.among(hashKeyOf(phone.info), slice).values()];
      index.unchanged.forgetIdentities(phoneId, [
        ...index.assets.among(phoneId, slice).map(({ identity }) => identity),
        ...hashes.flatMap((fingerprint) => contentsOf({ fingerprint })),
      ]);
    }
    return true;
  });
}

/** Plans for the files at some paths as if the phone had no others. */
function settler(
  context: PhoneContext,
  { albums, ignores, surroundings }: Slicing,
): (paths: string[]) => Settled[] {
  const { index, library, phone, follower } = context;
  const { id } = phone.info;
  const overMtp = isMtp(phone.info);
  const given = surroundings();
  const byFolder = new Map(albums.map((listed) => [listed.album.path, listed]));

  return (paths) => {
    const candidates = index.assets.among(id, paths).flatMap((asset) => {
      const listed = byFolder.get(folderOf(asset.path));
      const found = listed && fileAt(listed.files, asset.path);
      if (!found || found.waiting) return [];
      const isPreview = asset.previewSha256 !== null;
      // An original in a `move` album never settles.
      if (!ignores(listed.album, isPreview) || (listed.album.mode === 'move' && !isPreview)) return [];
      return { listed, asset, scanned: unhashed(found.file, found.trusted) };
    });
    if (candidates.length === 0) return [];
    const assets = candidates.map(({ asset }) => asset);
    const theirPaths = assets.map(({ path }) => path);
    const hashes = index.hashes.among(hashKeyOf(phone.info), theirPaths);
    // Of its own, or the follower's would come to hold every photo.
    const catalogue = new Catalogue(library.id, index.libraries.followed(library.id)?.photos);
    catalogue.albumChanges = follower.catalogue.albumChanges;
    catalogue.readAhead(
      assets.map(({ identity }) => identity),
      theirPaths,
    );
    // The scan may take such a file for the conversion of another.
    const mayBeConverted = ({ previewSha256 }: Asset): boolean =>
      overMtp && previewSha256 !== null && catalogue.best(previewSha256) !== undefined;
    const hashed = candidates.filter(
      ({ scanned, asset }) => useCachedHash(scanned, hashes) && !mayBeConverted(asset),
    );
    markKept(
      context,
      hashed.map(({ scanned }) => scanned),
    );
    const sliced = [...Map.groupBy(hashed, ({ listed }) => listed)].map(
      ([{ album, unlisted, exists }, some]) => {
        return { album, unlisted, exists, files: some.map(({ scanned }) => scanned), left: [] };
      },
    );
    return settledIn(
      Object.assign(given, {
        phone: { id, albums: sliced, outside: null, elsewhere: new Set<string>(), favourites: null, overMtp },
        index: { ...given.index, assets: hashed.map(({ asset }) => asset), otherPhotos: () => [] },
        library: catalogue,
      }),
    );
  };
}

/** A slice is larger than `size` only to keep one of the `groups` whole. */
function* slicesOf(paths: string[], size: number, groups: string[][] = []): Iterable<string[]> {
  const groupOf = new Map(groups.flatMap((group) => group.map((path) => [path, group])));
  const taken = new Set<string[]>();
  let slice: string[] = [];
  for (const path of paths) {
    const group = groupOf.get(path);
    if (!group) slice.push(path);
    else if (!taken.has(group)) {
      taken.add(group);
      for (const member of group) slice.push(member);
    }
    if (slice.length < size) continue;
    yield slice;
    slice = [];
  }
  if (slice.length > 0) yield slice;
}

/** `files` are sorted by path. */
function fileAt(files: ScannedFile[], path: string): ScannedFile | undefined {
  for (let [low, high] = [0, files.length]; low < high; ) {
    const middle = (low + high) >>> 1;
    const scanned = files[middle] as ScannedFile;
    if (scanned.file.path === path) return scanned;
    if (scanned.file.path < path) low = middle + 1;
    else high = middle;
  }
  return undefined;
}
