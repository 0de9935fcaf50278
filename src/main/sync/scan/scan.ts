import type { Asset, CachedHash } from '../../db/schema.ts';
import { contentOf } from '../asset.ts';
import type { Catalogue } from '../catalogue.ts';
import type { PhoneContext } from '../context.ts';
import { once } from '../once.ts';
import { folderOf } from '../paths.ts';
import type { IndexSnapshot, PhoneSnapshot, ScannedFile } from '../plan/snapshot.ts';
import { compareEdits } from './edits.ts';
import { takeFingerprints } from './fingerprints.ts';
import { isSame, type ListedAlbum, unhashed } from './listing.ts';
import { recognise } from './recognition.ts';
import { type Resemblance, resemblance } from './resemblance.ts';

export interface Scan extends PhoneSnapshot {
  albums: ListedAlbum[];
}

interface ScanRequest {
  albums: ListedAlbum[];
  index: IndexSnapshot;
  cached: Map<string, CachedHash>;
  library: Catalogue;
  needsFavourites: boolean;
  /** Whether to look in other folders for files that have gone. */
  followsMoves: boolean;
}

/** Looks into the listed albums, reading no more content than the planner needs. */
export async function scan(context: PhoneContext, request: ScanRequest): Promise<Scan> {
  const { phone } = context;
  const { albums, index, cached, library } = request;
  const files = albums.flatMap((listed) => listed.files.filter(({ unchangedVersion }) => !unchangedVersion));
  const known = once(() => resemblance(phone.info.id, index, library, context.library.capabilities));

  const unknown = albums.flatMap(({ album, files }) =>
    files.filter((scanned) => {
      const { file } = scanned;
      if (scanned.unchangedVersion || scanned.waiting || useCachedHash(scanned, cached)) return false;
      return cached.has(file.path) || known().resembles(album, file);
    }),
  );
  if (unknown.length > 0) await takeFingerprints(context, unknown, known().isRegistered);
  await compareEdits(context, files, index, await recognise(context, files, library));

  const isAbsent = absence(albums);
  const gone = request.followsMoves
    ? withoutContent(
        albums,
        index.assets.filter(({ path }) => isAbsent(path)),
      )
    : [];
  const elsewhere =
    gone.length > 0 ? await lookElsewhere(context, albums, gone, cached, known()) : new Set<string>();

  context.index.transaction(() => {
    for (const path of cached.keys()) if (isAbsent(path)) context.index.hashes.remove(phone.info.id, path);
  });
  const favourites = request.needsFavourites ? await phone.favourites() : new Set<string>();
  return { id: phone.info.id, albums, elsewhere, favourites };
}

/** Those of these assets whose content no file has. */
function withoutContent(albums: ListedAlbum[], assets: Asset[]): Asset[] {
  const missing = new Set<string | undefined>(assets.map(contentOf));
  if (missing.size === 0) return [];
  for (const { files } of albums) for (const { fingerprint } of files) missing.delete(fingerprint?.sha256);
  return assets.filter((asset) => missing.has(contentOf(asset)));
}

/** The content of files in other folders that have the size of something gone. */
async function lookElsewhere(
  context: PhoneContext,
  albums: ListedAlbum[],
  gone: Asset[],
  cached: Map<string, CachedHash>,
  known: Resemblance,
): Promise<Set<string>> {
  const sizes = new Set(gone.map((asset) => asset.size));
  const scanned = new Set(albums.map(({ album }) => album.path));
  // `listMedia` does not give the phone's clock, so this computer's stands in, with a day's allowance.
  const yesterday = context.sources.now() / 1000 - 86_400;
  const others = (await context.phone.listMedia())
    .filter((file) => sizes.has(file.size) && !scanned.has(folderOf(file.path)))
    .map((file) => unhashed(file, file.ctime < yesterday));
  await takeFingerprints(
    context,
    others.filter((other) => !useCachedHash(other, cached)),
    known.isRegistered,
  );
  return new Set(others.flatMap(({ fingerprint }) => fingerprint?.sha256 ?? []));
}

function useCachedHash(scanned: ScannedFile, cached: Map<string, CachedHash>): boolean {
  const hash = cached.get(scanned.file.path);
  if (!hash?.trusted || !isSame(hash, scanned.file)) return false;
  scanned.fingerprint = { sha256: hash.sha256, marking: hash.marking, comparison: hash.comparison };
  return true;
}

function absence(albums: ListedAlbum[]): (path: string) => boolean {
  const listed = new Set(albums.filter(({ unlisted }) => unlisted === null).map(({ album }) => album.path));
  const paths = once(() => new Set(albums.flatMap(({ files }) => files.map(({ file }) => file.path))));
  return (path) => listed.has(folderOf(path)) && !paths().has(path);
}
