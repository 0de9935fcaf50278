import { AlbumenError, hasCode } from '../../../shared/errors.ts';
import type { Expected } from '../../../shared/phone.ts';
import type { Index } from '../../db/index.ts';
import type { Asset, Replaced, Swap } from '../../db/schema.ts';
import { contentOf, originalAsset } from '../asset.ts';
import { isSafe, pinOf } from '../catalogue.ts';
import type { PhoneContext } from '../context.ts';
import { readBack } from '../digest.ts';
import { emptyPin } from '../empty-pins.ts';
import { stale, unlessFatal } from '../failures.ts';
import { folderOf, pathIn, volumeOf } from '../paths.ts';
import { temporaryName, writable } from '../phone.ts';
import type { JobContext } from './job.ts';
import { tryUnpin, unpin } from './unpin.ts';

const NO_HASH = '0'.repeat(64);

export interface Write {
  /** The new file, as the index will know it. */
  asset: Asset;
  content: AsyncIterable<Uint8Array>;
  mtime: number;
  replaces?: Replaced;
  /** An earlier preview of `replaces` that has the new file's name. It goes first. */
  earlierPreview?: Expected;
  /** It does not wait to share the phone's work with other writes. */
  alone?: boolean;
}

/** The only way that bytes reach a phone. A preview is pinned before its original leaves. */
export async function writeToPhone(context: JobContext, write: Write): Promise<void> {
  const { index, library } = context;
  const phone = writable(context.phone);
  const { asset, content, mtime, replaces, earlierPreview } = write;
  const { phoneId, path, size, versionId, previewSha256 } = asset;
  // Another computer makes an identical preview, so an existing pin may be its own and must stay.
  let pinnedBefore = pinOf(context.follower.catalogue.copy(versionId), phoneId, previewSha256) !== undefined;
  const swap = begin(context, asset, replaces && (await withStar(context, replaces)));
  try {
    // If it has changed it stays, and the placement finds the name taken.
    if (earlierPreview && replaces && (await phone.remove(earlierPreview, replaces))) {
      index.assets.forget(asset);
      await unpin(context, versionId, earlierPreview.sha256);
      if (earlierPreview.sha256 === previewSha256) pinnedBefore = false;
    }
    if (versionId && previewSha256) {
      await library.pin(versionId, { phoneId, path, previewSha256, previewSize: size }, { live: true });
    }
    const temporaryPath = temporaryPathOf(swap);
    if (!write.alone) await context.writeGroups.join(size);
    await phone.place({ path, temporaryPath, sha256: contentOf(asset), content, size, mtime, replaces });
  } catch (error) {
    // After any other failure the phone may have got further than it could say.
    if (error instanceof AlbumenError && error.code !== 'phone-unavailable') {
      // The cached hash is wrong. Drop it, or the same swap would be planned for ever.
      if (replaces && error.code === 'stale') index.hashes.remove(phoneId, replaces.path);
      if (earlierPreview) index.hashes.remove(phoneId, earlierPreview.path);
      if (previewSha256 && !pinnedBefore) await unpin(context, versionId, previewSha256);
      // The new name may have shown for a moment, so the gallery is still told.
      index.journal.put({ ...swap, settled: true });
    }
    throw error;
  }
  await complete(context, swap);
}

/** Finishes a restore whose original is already on the phone, beside its preview. */
export async function removePreview(context: JobContext, preview: Replaced, original: Asset): Promise<void> {
  const { index } = context;
  const phone = writable(context.phone);
  const swap = begin(context, original, await withStar(context, preview));
  if (await phone.remove(preview, newFileOf(swap))) return complete(context, swap);
  for (const path of pathsOf(swap)) index.hashes.remove(swap.phoneId, path);
  index.journal.put({ ...swap, settled: true });
  throw stale('preview-changed');
}

/** Removes a raw file that has been read back, if it and its twin are as expected. It is pinned first. */
export async function removeBesideTwin(
  context: JobContext,
  raw: Asset & { versionId: string },
  twin: Expected,
): Promise<void> {
  const { index, library } = context;
  const phone = writable(context.phone);
  const { phoneId, path, identity: sha256, versionId } = raw;
  const pin = emptyPin(phoneId, path);
  const pinnedBefore = pinOf(context.follower.catalogue.copy(versionId), phoneId, pin.previewSha256);
  const swap = begin(context, raw, { path, sha256, twin });
  await library.pin(versionId, pin, { live: true });
  if (await phone.remove({ path, sha256 }, twin)) {
    index.assets.forget(raw);
    return index.journal.put({ ...swap, settled: true });
  }
  for (const each of [path, twin.path]) index.hashes.remove(phoneId, each);
  // Another computer, or an earlier try, may have removed the file, and then the pin must stay.
  const isRetry = index.journal
    .of(phoneId)
    .some((each) => each.id !== swap.id && each.replaces?.path === path);
  if (!pinnedBefore && !isRetry) await endEmptyPin(context, raw);
  await recoverSwap(context, swap);
  throw stale('twin-changed');
}

/** Opens again each finished swap whose old name is back: the phone lost power before it was flushed. */
export async function reopenUnflushed({ index, phone }: PhoneContext): Promise<void> {
  const suspects = index.journal.of(phone.info.id).flatMap((swap) => {
    const { phoneId, replaces, settled } = swap;
    if (!settled || !replaces || !hasTwoNames(swap)) return [];
    return isRecorded(index, swap) && !index.assets.at(phoneId, replaces.path) ? { swap, replaces } : [];
  });
  if (suspects.length === 0) return;
  const hashes = await phone.hash(suspects.map(({ replaces }) => replaces.path));
  for (const { swap, replaces } of suspects) {
    if (hashes.get(replaces.path) === replaces.sha256) index.journal.put({ ...swap, settled: false });
  }
}

/** Finishes or undoes a write that was interrupted. It stays open while its folder cannot be seen. */
export async function recoverSwap(context: PhoneContext, swap: Swap): Promise<void> {
  // A shell that outlived the interruption can change the folder under the first attempt.
  if (!(await tryRecovery(context, swap))) await tryRecovery(context, swap);
}

/** Flushes the folders of finished writes and tells the gallery. Only then are they forgotten, so a failure is retried. */
export async function announceFinished({ index, phone }: PhoneContext): Promise<void> {
  const finished = index.journal.of(phone.info.id).filter((swap) => swap.settled);
  const unflushed = new Set(finished.filter(hasTwoNames).map(({ asset }) => folderOf(asset.path)));
  for (const folder of unflushed) {
    const flushing = writable(phone).flush(folder);
    await unlessFatal(flushing.then(() => void unflushed.delete(folder)));
  }
  const durable = finished.filter(({ asset }) => !unflushed.has(folderOf(asset.path)));
  // By volume, so that a card that has been taken out holds up no other.
  for (const swaps of Map.groupBy(durable, ({ asset }) => volumeOf(asset.path)).values()) {
    const forget = (): void => {
      for (const swap of swaps) index.journal.remove(swap.id);
    };
    const announcing = writable(phone).announce(swaps.flatMap(pathsOf), starsOwed(index, swaps));
    await unlessFatal(announcing.then(() => index.transaction(forget)));
  }
}

/** A file is a favourite if the gallery says so now, or failing that if it did for the plan, or is yet to be told so. */
async function withStar({ favourites, owedStars }: JobContext, replaces: Replaced): Promise<Replaced> {
  const { path, starred } = replaces;
  return { ...replaces, starred: ((await favourites())?.has(path) ?? starred) || owedStars.has(path) };
}

/** The files among these writes that the gallery has yet to mark as favourites. */
export function starsOwed(index: Index, swaps: Swap[]): string[] {
  return swaps.flatMap((swap) =>
    swap.replaces?.starred ? (isRecorded(index, swap) ? swap.asset : swap.replaces).path : [],
  );
}

/** Whether the index has the write's new file. */
function isRecorded({ assets }: Index, { phoneId, asset }: Swap): boolean {
  const recorded = assets.at(phoneId, asset.path);
  return recorded !== undefined && contentOf(recorded) === contentOf(asset);
}

function begin({ index, sources }: PhoneContext, asset: Asset, replaces: Replaced | null = null): Swap {
  const swap: Swap = { id: sources.newId(), phoneId: asset.phoneId, asset, replaces, settled: false };
  index.durably(() => index.journal.put(swap));
  return swap;
}

/** False, with the entry still open, if the files could not be read or changed meanwhile. */
async function tryRecovery(context: PhoneContext, swap: Swap): Promise<boolean> {
  const { index } = context;
  const phone = writable(context.phone);
  const { asset, replaces } = swap;
  const listing = await phone.list(folderOf(asset.path));
  if (!listing.complete) return false;
  // From here on, a shell that is still running has nothing left to rename into place.
  await phone.discard(temporaryPathOf(swap));
  // No file has this hash, so it only stops a removal that is still running.
  if (replaces?.twin) await phone.remove({ path: asset.path, sha256: NO_HASH }, replaces.twin);
  const paths = pathsOf(swap);
  const hashes = await phone.hash(paths);
  if ([...listing.files, ...listing.unreadable].some(({ path }) => paths.includes(path) && !hashes.has(path)))
    return false;

  const placed = hashes.get(asset.path) === contentOf(asset);
  const oldFileStays = replaces !== null && hashes.get(replaces.path) === replaces.sha256;
  if (replaces?.twin) {
    // Whatever else is there, the raw file may have been removed first, so its pin stays.
    if (oldFileStays) await endEmptyPin(context, asset);
  } else if (oldFileStays && asset.previewSha256) {
    // With both names there it is always the preview that goes: an original leaves only after a read-back.
    if (placed && !(await phone.remove(newFileOf(swap), replaces))) return false;
    if (placed || !hashes.has(asset.path)) recordUndone(context, asset, replaces);
    await unpin(context, asset.versionId, asset.previewSha256);
  } else if (placed) {
    const goes = oldFileStays && (await mayGo(context, replaces));
    if (goes && !(await phone.remove(replaces, newFileOf(swap)))) return false;
    await complete(context, swap);
    return true;
  }
  // With neither file there, the preview may have been placed and then moved or edited, so its pin stays.
  index.journal.put({ ...swap, settled: true });
  return true;
}

/** A rescued file's copy may have been lost since the interruption, so it is read back again. */
async function mayGo(
  { index, follower, library }: PhoneContext,
  { sha256, rescued }: Replaced,
): Promise<boolean> {
  // The first release did not mark its entries, but their files are still held.
  if (!rescued && !index.quarantine.all().some((hold) => hold.sha256 === sha256)) return true;
  const copy = follower.catalogue.best(sha256);
  if (!copy || !isSafe(copy)) return false;
  try {
    await readBack(library, { id: copy.version.id, sha256 });
    return true;
  } catch (error) {
    if (hasCode(error, 'damaged', 'stale')) return false;
    throw error;
  }
}

async function complete(context: PhoneContext, swap: Swap): Promise<void> {
  const { index, follower } = context;
  const { phoneId, asset, replaces } = swap;
  index.transaction(() => {
    const before = replaces && replaces.path !== asset.path && index.assets.at(phoneId, replaces.path);
    if (before) index.assets.forget(before);
    index.assets.put(asset);
  });
  if (replaces && !asset.previewSha256) {
    for (const pin of follower.catalogue.copy(asset.versionId)?.version.pins ?? []) {
      const displaced = pin.path === replaces.path || pin.previewSha256 === replaces.sha256;
      if (pin.phoneId === phoneId && displaced) await unpin(context, asset.versionId, pin.previewSha256);
    }
  }
  if (follower.catalogue.freedAt(phoneId, asset.path).some(({ version }) => version.id === asset.versionId))
    await endEmptyPin(context, asset);
  index.journal.put({ ...swap, settled: true });
}

/** For a raw file that is at its path. If the library cannot be written to now, a later sync finds it there. */
async function endEmptyPin(context: PhoneContext, { phoneId, path, versionId }: Asset): Promise<void> {
  const { previewSha256 } = emptyPin(phoneId, path);
  if (versionId) await tryUnpin(context, { phoneId, versionId, previewSha256 });
}

/** Where the index had already recorded an offload that is now undone, it has the original again. */
function recordUndone({ index, follower }: PhoneContext, preview: Asset, original: Expected): void {
  const { phoneId } = preview;
  if (index.assets.at(phoneId, preview.path)?.previewSha256 !== preview.previewSha256) return;
  const copy = follower.catalogue.copy(preview.versionId);
  index.transaction(() => {
    index.assets.forget(preview);
    if (copy?.version.sha256 !== original.sha256 || index.assets.at(phoneId, original.path)) return;
    index.assets.put({ ...originalAsset(phoneId, original.path, copy, preview), kept: false });
  });
}

function newFileOf({ asset }: Swap): Expected {
  return { path: asset.path, sha256: contentOf(asset) };
}

function temporaryPathOf({ id, asset }: Swap): string {
  return pathIn(folderOf(asset.path), temporaryName(id));
}

function pathsOf({ asset, replaces }: Swap): string[] {
  return replaces && replaces.path !== asset.path ? [asset.path, replaces.path] : [asset.path];
}

function hasTwoNames(swap: Swap): boolean {
  return pathsOf(swap).length > 1;
}
