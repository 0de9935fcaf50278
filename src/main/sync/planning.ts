import { AlbumenError } from '../../shared/errors.ts';
import { mediaKindOf } from '../../shared/media-kind.ts';
import type { Album } from '../../shared/phone.ts';
import type { Left, PlanRequest, Warning } from '../../shared/plan.ts';
import type { Action } from '../db/action.ts';
import type { Index } from '../db/index.ts';
import { albumAt, notLinked } from './albums.ts';
import { FreeSpace } from './apply/free-space.ts';
import type { PhoneContext } from './context.ts';
import type { Plan } from './engine.ts';
import { withRetries } from './failures.ts';
import { folderOf, normalisePath } from './paths.ts';
import type { IndexUpdates } from './plan/index-updates.ts';
import { originalsOffPhone } from './plan/off-phone.ts';
import { plan } from './plan/planner.ts';
import type { IndexSnapshot } from './plan/snapshot.ts';
import { protectionWarnings } from './plan/warnings.ts';
import { awaitConfirmation, listAlbums } from './scan/listing.ts';
import { scan } from './scan/scan.ts';
import { markUnchanged } from './scan/unchanged.ts';

export interface FullPlan extends Plan {
  request: PlanRequest;
  actions: Action[];
  strays: string[];
  /** By album: why it has no completed listing. */
  unlisted: Map<string, string | null>;
  massMissing: IndexUpdates['massMissing'] | undefined;
}

/** Takes the three snapshots and hands them to the planner. It is `idle` if no run is changing the index. */
export async function makePlan(
  context: PhoneContext,
  asked: PlanRequest,
  options: { idle: boolean },
): Promise<FullPlan> {
  const { index, follower, media, phone, sources } = context;
  const phoneId = phone.info.id;
  const request = normalised(asked);
  const albums = albumsFor(context, request);
  const library = await follower.refresh();
  const { revision } = library;
  const known = snapshotIndex(index, phoneId);
  const unconfirmed = new Set(index.jobs.unconfirmed(phoneId).map((job) => job.action.path));
  // Under a run the index is read first, or a file that arrived after the listing would seem to have gone.
  const skipsUnchanged = options.idle && request.goal === 'sync';
  const whole = skipsUnchanged
    ? null
    : { assets: index.assets.of(phoneId), hashes: index.hashes.of(phoneId) };
  const listed = await listAlbums(context, albums);
  awaitConfirmation(listed, unconfirmed);
  const { assets, hashes } = whole ?? markUnchanged(context, listed);
  const frees = (album: Album): boolean =>
    request.goal === 'offload' || (request.goal === 'sync' && album.mode === 'move');
  const scanned = await scan(context, {
    albums: listed,
    library,
    index: { ...known, assets },
    cached: hashes,
    needsFavourites: albums.some((album) => album.keepFavourites && frees(album)),
    followsMoves: request.goal === 'sync',
  });

  // A long scan may have been overtaken, or have found a copy damaged.
  const latest = await follower.refresh();
  const overtaken = latest !== library || latest.revision !== revision;
  const { indexUpdates, unmatched, entries, ...planned } = plan(
    {
      phone: scanned,
      index: {
        ...known,
        assets: skipsUnchanged && overtaken ? markUnchanged(context, listed).assets : assets,
      },
      library: latest,
      capabilities: context.library.capabilities,
      manyAlbums: context.library.join !== undefined,
      now: sources.now(),
      previewEdge: context.settings().previewEdge,
      get makesPosters() {
        return media.makesPosters;
      },
    },
    request,
  );
  if (indexUpdates && options.idle) {
    updateIndex(index, indexUpdates);
    // Seeing a preview go can free its name, and a hold planned before that would only go stale.
    const holds = planned.actions.some(({ kind }) => kind === 'quarantine');
    if (holds && indexUpdates.forget.length > 0) return makePlan(context, asked, options);
  }
  if ('paths' in request && request.paths.length > 0 && unmatched.length === request.paths.length) {
    const cause = `${phone.info.name} has no album or photo ${unmatched[0]}.`;
    throw new AlbumenError('misuse', cause, 'Give an album as its list shows it, or a file in one.');
  }
  if (options.idle && request.goal === 'sync' && context.library.protectLater) {
    const snapshots = { phone: scanned, index: { ...known, assets }, library: latest };
    await reportOffPhone(context, originalsOffPhone(snapshots, phone.info.name));
  }
  const notFound = (path: string): Left => ({
    album: folderOf(path),
    path,
    kind: 'ignored',
    reason: 'It is not on the phone.',
  });
  return {
    ...planned,
    get entries() {
      return entries();
    },
    phoneId,
    request,
    left: planned.left.concat(unmatched.map(notFound)),
    warnings: [
      ...planned.warnings,
      ...(await new FreeSpace(phone).warnings(planned.actions)),
      ...(await addProtectionCosts(context, planned.actions)),
    ],
    unlisted: new Map(listed.map(({ album, unlisted }) => [album.path, unlisted])),
    massMissing: indexUpdates?.massMissing,
    strays: scanned.albums.flatMap((album) => album.strays),
  };
}

/** A library that cannot be written to is still planned for, and the next plan tells it again. */
async function reportOffPhone({ library }: PhoneContext, versionIds: string[]): Promise<void> {
  if (versionIds.length === 0) return;
  await library.protectLater?.(versionIds).catch((error: unknown) => {
    if (!(error instanceof AlbumenError)) throw error;
  });
}

/** Gives each offload the room that it takes in the library, and warns if there is too little. */
async function addProtectionCosts({ library, sources }: PhoneContext, actions: Action[]): Promise<Warning[]> {
  const room = await withRetries(sources, async () => library.protectionRoom?.());
  if (!room) return [];
  for (const action of actions) if (action.kind === 'offload') action.takes = action.size;
  return protectionWarnings(room, actions);
}

function normalised(request: PlanRequest): PlanRequest {
  const tidy = (paths: string[]): string[] => [...new Set(paths.map(normalisePath))];
  if (request.goal === 'send') return { ...request, folder: normalisePath(request.folder) };
  if (request.goal !== 'sync') return { ...request, paths: tidy(request.paths) };
  return { ...request, albums: request.albums && tidy(request.albums) };
}

/** Originals can be brought to a folder that is not linked. Anything else needs a link. */
function albumsFor(context: PhoneContext, request: PlanRequest): Album[] {
  const { info } = context.phone;
  if (request.goal === 'send') return [albumAt(context, info, request.folder)];
  const linked = context.index.albums.of(info.id);
  const isLinked = (path: string): boolean => linked.some((album) => album.path === path);
  const paths = request.goal === 'sync' ? (request.albums ?? []) : request.paths;
  const folders = new Set(
    paths.map((path) => (isLinked(path) || !mediaKindOf(path) ? path : folderOf(path))),
  );
  const unlinked = [...folders].find((folder) => !isLinked(folder));
  if (unlinked && request.goal !== 'restore') throw notLinked(unlinked);
  return request.goal === 'sync' ? linked : [...folders].map((folder) => albumAt(context, info, folder));
}

function snapshotIndex(index: Index, phoneId: string): Omit<IndexSnapshot, 'assets'> {
  return {
    holds: index.quarantine.all().filter((hold) => hold.phoneId === phoneId),
    deletions: index.assets.deletionsOf(phoneId),
    onOtherPhones: index.assets.identitiesOnOtherPhones(phoneId),
    openJobs: index.jobs.sending(phoneId),
  };
}

function updateIndex(index: Index, indexUpdates: IndexUpdates): void {
  index.transaction(() => {
    for (const asset of indexUpdates.forget) index.assets.forget(asset);
    for (const asset of indexUpdates.update) index.assets.put(asset);
    for (const hold of indexUpdates.release) index.quarantine.remove(hold.id);
    for (const hold of indexUpdates.follow) index.quarantine.move(hold.id, hold.file);
  });
}
