import { isMtp } from '../../../shared/mtp.ts';
import { hashKeyOf } from '../../db/hashes.ts';
import type { Asset, CachedHash } from '../../db/schema.ts';
import { contentOf } from '../asset.ts';
import type { Catalogue } from '../catalogue.ts';
import type { PhoneContext } from '../context.ts';
import { once } from '../once.ts';
import { folderOf } from '../paths.ts';
import type { IndexSnapshot, Outside, PhoneSnapshot, ScannedFile } from '../plan/snapshot.ts';
import { compareChanged, withoutAdbHash } from './conversions.ts';
import { takeFingerprints } from './fingerprints.ts';
import { FEW_FOLDERS, type ListedAlbum } from './listing.ts';
import { recognise } from './recognition.ts';
import { resemblance } from './resemblance.ts';
import { findRetagged, markKept } from './retagged.ts';
import { isSame } from './same-file.ts';
import { stampedAmong } from './unknown-previews.ts';

export interface Scan extends PhoneSnapshot {
  albums: ListedAlbum[];
}

interface ScanRequest {
  albums: ListedAlbum[];
  index: IndexSnapshot;
  cached: Map<string, CachedHash>;
  library: Catalogue;
  needsFavourites: boolean;
  outside: Outside | null;
}

/** Looks into the listed albums, reading no more content than the planner needs. */
export async function scan(context: PhoneContext, request: ScanRequest): Promise<Scan> {
  const { phone } = context;
  const { albums, index, cached, library, outside } = request;
  const files = albums.flatMap((listed) => listed.files.filter(({ unchangedVersion }) => !unchangedVersion));
  const others = outside?.files ?? [];
  const known = once(() => {
    const unhashed = files.concat(others).flatMap(({ file, fingerprint }) => (fingerprint ? [] : file));
    return resemblance(phone.info.id, unhashed, index, library, context.library.capabilities);
  });

  const unknown = albums.flatMap(({ album, files }) =>
    files.filter((scanned) => {
      const { file } = scanned;
      if (scanned.unchangedVersion || scanned.waiting || useCachedHash(scanned, cached)) return false;
      return cached.has(file.path) || known().resembles(album, file);
    }),
  );
  const identify = async (some: ScannedFile[]): Promise<void> => {
    if (some.length > 0)
      await takeFingerprints(context, withoutAdbHash(context, some, library), known().isRegistered);
  };
  await identify(unknown);
  const freshByAlbum = albums
    .map(({ files }) => files.filter(({ fingerprint, waiting }) => !fingerprint && !waiting))
    .filter((fresh) => fresh.length > 0);
  // A sample of each of many small folders would be most of the phone.
  for (const fresh of freshByAlbum.length > FEW_FOLDERS ? [freshByAlbum.flat()] : freshByAlbum) {
    if (known().isEmpty) break;
    await takeFingerprints(context, await stampedAmong(context, fresh), known().isRegistered);
  }

  // Only a sync plans for sidecars.
  const sidecars = outside && context.library.capabilities.sidecars ? albums.flatMap(sidecarsIn) : [];
  const unhashed = sidecars.filter((scanned) => !useCachedHash(scanned, cached));
  await takeFingerprints(context, unhashed, () => false);

  const isAbsent = absence(albums, outside);
  const gone = outside
    ? withoutContent(
        albums,
        index.assets.filter(({ path }) => isAbsent.inAlbum(path)),
      )
    : [];
  // A photo goes to the trash with all its versions, so any of them may be what has moved out of the albums.
  const goneSizes = new Set(
    gone
      .flatMap((asset) => [asset, ...(library.best(asset.identity, asset.versionId)?.photo.versions ?? [])])
      .map(({ size }) => size),
  );
  const unknownOthers = others.filter((scanned) => {
    const { file } = scanned;
    if (useCachedHash(scanned, cached)) return false;
    if (goneSizes.has(file.size) || cached.has(file.path)) return true;
    return !index.exclusions.hasFile(file) && known().hasSize(file.size);
  });
  await identify(unknownOthers);
  const everyFile = files.concat(others);
  const recognised = await recognise(context, everyFile, library);
  await compareChanged(context, files, index, recognised, gone);
  await findRetagged(context, files, recognised);
  markKept(context, everyFile);
  const elsewhere = new Set(
    others.flatMap(({ file, fingerprint }) =>
      fingerprint && goneSizes.has(file.size) ? fingerprint.sha256 : [],
    ),
  );

  context.index.transaction(() => {
    for (const path of cached.keys()) {
      if (isAbsent.inAlbum(path) || isAbsent.outside(path))
        context.index.hashes.remove(hashKeyOf(phone.info), path);
    }
  });
  const favourites = request.needsFavourites ? await phone.favourites() : new Set<string>();
  return { id: phone.info.id, albums, outside, elsewhere, favourites, overMtp: isMtp(phone.info) };
}

function sidecarsIn({ sidecars = [] }: ListedAlbum): ScannedFile[] {
  return sidecars;
}

/** Those of these assets whose content no file has. */
function withoutContent(albums: ListedAlbum[], assets: Asset[]): Asset[] {
  const missing = new Set<string | undefined>(assets.map(contentOf));
  if (missing.size === 0) return [];
  for (const { files } of albums) for (const { fingerprint } of files) missing.delete(fingerprint?.sha256);
  return assets.filter((asset) => missing.has(contentOf(asset)));
}

export function useCachedHash(scanned: ScannedFile, cached: Map<string, CachedHash>): boolean {
  const hash = cached.get(scanned.file.path);
  if (!hash?.trusted || !isSame(hash, scanned.file)) return false;
  scanned.fingerprint = { sha256: hash.sha256, marking: hash.marking, comparison: hash.comparison };
  return true;
}

function absence(
  albums: ListedAlbum[],
  outside: Outside | null,
): Record<'inAlbum' | 'outside', (path: string) => boolean> {
  const isListed = new Map(albums.map(({ album, unlisted }) => [album.path, unlisted === null]));
  const pathsOf = (files: ScannedFile[]): Set<string> => new Set(files.map(({ file }) => file.path));
  // No record of an unchanged file has been read, so none is asked about.
  const changedIn = (listed: ListedAlbum): ScannedFile[] =>
    listed.files.filter(({ unchangedVersion }) => !unchangedVersion).concat(sidecarsIn(listed));
  const inAlbums = once(() => pathsOf(albums.flatMap(changedIn)));
  const others = once(() => pathsOf(outside?.files ?? []));
  return {
    inAlbum: (path) => isListed.get(folderOf(path)) === true && !inAlbums().has(path),
    outside: (path) => outside?.unlisted.length === 0 && !isListed.has(folderOf(path)) && !others().has(path),
  };
}
