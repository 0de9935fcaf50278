import { isDeepStrictEqual } from 'node:util';
import type { Album } from '../../../shared/phone.ts';
import type { PlanRequest } from '../../../shared/plan.ts';
import { hashKeyOf } from '../../db/hashes.ts';
import type { Index } from '../../db/index.ts';
import type { PhoneContext } from '../context.ts';
import { holdersIn } from '../holders.ts';
import { type Links, linksOf } from '../links.ts';
import { isWritable } from '../phone.ts';
import { endVanishedPins } from '../pins.ts';
import type { IndexSnapshot, ScannedAlbum, Snapshots } from '../plan/snapshot.ts';
import type { Ignores, Settled } from '../plan/unchanged.ts';
import { isShort } from '../plan/until-free.ts';
import { albumsFor } from '../request.ts';
import { readCaptureTimes } from './capture-times.ts';
import { awaitConfirmation, type ListedAlbum, listAlbums, settled } from './listing.ts';
import { measureRoom } from './room.ts';
import { type Scan, scan } from './scan.ts';
import { sharedFolders } from './shared-folders.ts';
import type { Slicing } from './slices.ts';
import { type Records, UnchangedFiles } from './unchanged.ts';
import type { HeadStart } from './walk.ts';
import { listWholePhone } from './whole-phone.ts';

export interface Circumstances {
  /** No run is under way. */
  idle: boolean;
  /** A run is, but all its jobs await this plan, so the index is not changing. */
  rechecking?: boolean;
  headStart?: HeadStart;
}

export interface Taken extends Snapshots {
  phone: Scan;
  /** Records the files that a plan from these snapshots found settled. Absent under a run that is changing the index. */
  keep?(settled: Settled[]): void;
}

/** The planner's input: the phone, the index and the library. */
export async function takeSnapshots(
  context: PhoneContext,
  request: PlanRequest,
  { idle, rechecking, headStart }: Circumstances,
): Promise<Taken> {
  const { index, follower, phone } = context;
  const phoneId = phone.info.id;
  // First, since links follow the albums that have been renamed.
  const library = await follower.refresh();
  const unchanged = idle || rechecking ? new UnchangedFiles(context) : undefined;
  const links = linksOf(index, phone.info);
  const asked = albumsFor(context, links, request);
  const previewRefusals = index.previewRefusals.at(context.settings().previewEdge);
  const ofPhone = snapshotIndex(index, phoneId, links);
  const known = { ...ofPhone, previewRefusals };
  const unconfirmed = new Set(index.jobs.unconfirmed(phoneId).map((job) => job.action.path));
  // Under a run the index is read first, or a file that arrived after the listing would seem to have gone.
  const early = unchanged
    ? null
    : { assets: index.assets.of(phoneId), hashes: index.hashes.of(hashKeyOf(phone.info)) };
  const { albums: listed, outside } =
    request.goal === 'sync'
      ? await listWholePhone(context, links, idle ? headStart : undefined)
      : { albums: await settled(context, await listAlbums(context, asked)), outside: null };
  awaitConfirmation(listed, unconfirmed);
  const readOnly = !isWritable(phone);
  if (readOnly) backUpOnly(context, listed);
  const room = readOnly ? undefined : await measureRoom(context, request, listed);
  const frees = (album: Album): boolean =>
    request.goal === 'offload' ||
    (request.goal === 'sync' && (album.mode === 'move' || isShort(room, album.path)));
  const ignores = ignoredBy(request, listed, frees);
  const read = (surroundings?: Slicing['surroundings']): Records =>
    early ?? (unchanged as UnchangedFiles).mark(listed, ignores, outside !== null, surroundings);
  // The index is read again, since what was written during the listing has fired its triggers already.
  const { hashes, ...records } = read(() =>
    Object.assign(conditionsOf(context), { index: snapshotIndex(index, phoneId, links) }),
  );
  const scanned = await scan(context, {
    albums: listed,
    library,
    index: { ...known, ...records },
    cached: hashes,
    needsFavourites: request.goal === 'restore' || listed.some(({ album }) => frees(album)),
    outside,
  });
  const shared = await sharedFolders(
    phone,
    listed.flatMap(({ album, files }) => (frees(album) && files.length > 0 ? album.path : [])),
  );
  const keepDays = request.goal === 'offload' ? request.keepDays : undefined;
  await readCaptureTimes(context, listed, library, (album) => {
    // To find the oldest, every date is needed.
    if (isShort(room, album.path)) return Infinity;
    return frees(album) ? (keepDays ?? album.keepDays) : 0;
  });
  if (idle) await endVanishedPins(context, library, scanned);

  // The library may have changed during a long scan, or the scan may have found a copy damaged.
  const latest = await follower.refresh();
  const { assets, otherPhotos } = unchanged?.isBehind() ? read() : records;
  // What was written during the scan has fired its triggers already, and cannot outdate what is kept now.
  const isCurrent = (): boolean =>
    follower.catalogue === latest &&
    isDeepStrictEqual(dataOf(ofPhone), dataOf(snapshotIndex(index, phoneId, links)));
  // A spread would ask whether posters can be made, which most plans need not know.
  return Object.assign(conditionsOf(context), {
    phone: scanned,
    keep: unchanged && ((files: Settled[]) => unchanged.save(files.length > 0 && isCurrent() ? files : [])),
    room,
    trials: context.trials.of(phoneId, context.settings().previewEdge),
    shared,
    index: { ...known, assets, otherPhotos },
    library: latest,
  });
}

function conditionsOf({
  library,
  media,
  sources,
  settings,
}: PhoneContext): Omit<Snapshots, 'phone' | 'index' | 'library'> {
  return {
    capabilities: library.capabilities,
    manyAlbums: library.join !== undefined,
    now: sources.now(),
    previewEdge: settings().previewEdge,
    kinds: settings(),
    get makesPosters() {
      return media.makesPosters;
    },
  };
}

/** For a phone that can only be read. The files of an interrupted swap wait until it can be settled. */
function backUpOnly({ index, phone }: PhoneContext, albums: ListedAlbum[]): void {
  const open = index.journal.of(phone.info.id).filter(({ settled }) => !settled);
  const swapping = new Set(open.flatMap(({ asset, replaces }) => [asset.path, replaces?.path]));
  for (const listed of albums) {
    listed.album = { ...listed.album, mode: 'backup' };
    for (const scanned of listed.files)
      if (swapping.has(scanned.file.path)) scanned.waiting = { code: 'swap-open' };
  }
}

/** An original in an album that frees space is offloaded, or has a reason to stay that may end with time. */
function ignoredBy(request: PlanRequest, listed: ScannedAlbum[], frees: (album: Album) => boolean): Ignores {
  const albums = new Set(listed.map(({ album }) => album.path));
  // A file that is asked for by name is found among the classified ones.
  if ('paths' in request && !request.paths.every((path) => albums.has(path))) return () => false;
  const freeing = new Set(listed.map(({ album }) => album).filter(frees));
  return (album, isPreview) => (isPreview ? request.goal !== 'restore' : !freeing.has(album));
}

function dataOf(snapshot: object): unknown[] {
  return Object.values(snapshot).filter((value) => typeof value !== 'function');
}

function snapshotIndex(index: Index, phoneId: string, links: Links): Omit<IndexSnapshot, 'assets'> {
  return {
    holds: index.quarantine.all().filter((hold) => hold.phoneId === phoneId),
    exclusions: links.exclusions,
    deletions: index.assets.deletionsOf(phoneId),
    onOtherPhones: index.assets.identitiesOnOtherPhones(phoneId),
    albumsOnOtherPhones: holdersIn(index, phoneId),
    openJobs: index.jobs.sending(phoneId),
  };
}
