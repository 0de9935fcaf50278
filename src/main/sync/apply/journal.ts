import { AlbumenError } from '../../../shared/errors.ts';
import type { Asset, Swap } from '../../db/schema.ts';
import { contentOf } from '../asset.ts';
import { pinOf } from '../catalogue.ts';
import type { PhoneContext } from '../context.ts';
import { folderOf, pathIn } from '../paths.ts';
import { type Expected, temporaryName } from '../phone.ts';

export interface Write {
  /** The new file, as the index will know it. */
  asset: Asset;
  content: AsyncIterable<Uint8Array>;
  mtime: number;
  replaces?: Expected;
}

/** The only way that bytes reach a phone. A preview is pinned before its original leaves. */
export async function writeToPhone(context: PhoneContext, write: Write): Promise<void> {
  const { index, library, phone, sources } = context;
  const { asset, content, mtime, replaces } = write;
  const { phoneId, path, size, versionId, previewSha256 } = asset;
  const swap: Swap = { id: sources.newId(), phoneId, asset, replaces: replaces ?? null, settled: false };
  // Another computer makes the very same preview, so a pin that is already there is not ours to take back.
  const pinnedBefore = pinOf(context.follower.catalogue.copy(versionId), phoneId, previewSha256);
  index.durably(() => index.journal.put(swap));
  try {
    if (versionId && previewSha256) {
      await library.pin(versionId, { phoneId, path, previewSha256, previewSize: size }, { live: true });
    }
    const temporaryPath = temporaryPathOf(swap);
    await phone.place({ path, temporaryPath, sha256: contentOf(asset), content, size, mtime, replaces });
  } catch (error) {
    // After any other failure the phone may have got further than it could say.
    if (error instanceof AlbumenError && error.code !== 'phone-unavailable') {
      // The phone's fresh hash outranks the cache, or the same swap would be planned for ever.
      if (replaces && error.code === 'stale') index.hashes.remove(phoneId, replaces.path);
      if (previewSha256 && !pinnedBefore) await release(context, asset, previewSha256);
      // The new name may have shown for a moment, so the gallery is still told.
      index.journal.put({ ...swap, settled: true });
    }
    throw error;
  }
  await complete(context, swap);
}

/** Finishes or undoes a write that was interrupted. It stays open while its folder cannot be seen. */
export async function settleSwap(context: PhoneContext, swap: Swap): Promise<void> {
  const { index, phone } = context;
  const { asset, replaces } = swap;
  const listing = await phone.list(folderOf(asset.path));
  if (!listing.complete) return;
  await phone.discard(temporaryPathOf(swap));
  const paths = pathsOf(swap);
  const hashes = await phone.hash(paths);
  if ([...listing.files, ...listing.unreadable].some(({ path }) => paths.includes(path) && !hashes.has(path)))
    return;

  const placed = hashes.get(asset.path) === contentOf(asset);
  const oldFileStays = replaces !== null && hashes.get(replaces.path) === replaces.sha256;
  // With both names there it is always the preview that goes: an original leaves only after a read-back.
  if (oldFileStays && asset.previewSha256) {
    if (placed) await phone.remove({ path: asset.path, sha256: asset.previewSha256 });
    await release(context, asset, asset.previewSha256);
  } else if (placed) {
    if (oldFileStays) await phone.remove(replaces);
    return complete(context, swap);
  }
  // With neither file there, the preview may have been placed and then moved or edited, so its pin stays.
  index.journal.put({ ...swap, settled: true });
}

/** Tells the gallery of every settled write, and only then forgets it. */
export async function announceSettled({ index, phone }: PhoneContext): Promise<void> {
  const settled = index.journal.of(phone.info.id).filter((swap) => swap.settled);
  if (settled.length === 0) return;
  await phone.announce(settled.flatMap(pathsOf));
  index.transaction(() => {
    for (const swap of settled) index.journal.remove(swap.id);
  });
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
      if (pin.phoneId === phoneId && displaced) await release(context, asset, pin.previewSha256);
    }
  }
  index.journal.put({ ...swap, settled: true });
}

async function release({ index, library }: PhoneContext, asset: Asset, previewSha256: string): Promise<void> {
  const { phoneId, versionId } = asset;
  if (!versionId || index.assets.holdsPreview(phoneId, previewSha256)) return;
  await library.unpin(versionId, { phoneId, previewSha256 });
}

function temporaryPathOf({ id, asset }: Swap): string {
  return pathIn(folderOf(asset.path), temporaryName(id));
}

function pathsOf({ asset, replaces }: Swap): string[] {
  return replaces && replaces.path !== asset.path ? [asset.path, replaces.path] : [asset.path];
}
