import { hasCode } from '../../../shared/errors.ts';
import type { OwedUnpin } from '../../db/schema.ts';
import { pinOf } from '../catalogue.ts';
import type { PhoneContext } from '../context.ts';
import { folderOf } from '../paths.ts';

/**
 * Ends the pin of a preview that has left the phone. If the library cannot be written to, the unpin is
 * queued: an extra pin loses nothing, and originals must come back from a read-only or full disk too.
 */
export async function unpin(
  context: PhoneContext,
  versionId: string | null,
  previewSha256: string,
): Promise<void> {
  const { index, phone } = context;
  const phoneId = phone.info.id;
  if (!versionId || index.assets.holdsPreview(phoneId, previewSha256)) return;
  const owed = { phoneId, versionId, previewSha256 };
  if (!(await tryUnpin(context, owed))) index.journal.owe(owed);
}

/** Retries the queued unpins, until the library refuses one. Needs a fresh catalogue. */
export async function retryUnpins(context: PhoneContext, owed: OwedUnpin[]): Promise<void> {
  const { index, follower, phone } = context;
  const pinned = owed.flatMap((entry) => {
    const pin = pinOf(follower.catalogue.copy(entry.versionId), entry.phoneId, entry.previewSha256);
    if (!pin) index.journal.dropOwed(entry);
    return pin ? { entry, pin } : [];
  });
  if (pinned.length === 0) return;

  // Meanwhile another computer may have put the very same preview back, and then the pin is its own.
  const { files: media } = await phone.listAll({ everything: true });
  for (const [folder, group] of Map.groupBy(pinned, ({ pin }) => folderOf(pin.path))) {
    const listing = await phone.list(folder);
    if (!listing.complete) continue;
    const sizes = new Set(group.map(({ pin }) => pin.previewSize));
    const alike = [...listing.files, ...media].filter(({ size }) => sizes.has(size));
    const paths = new Set(alike.map(({ path }) => path));
    const hashes = await phone.hash([...paths]);
    const present = new Set(hashes.values());
    const unread = new Set(alike.filter(({ path }) => !hashes.has(path)).map(({ size }) => size));
    const unreadable = new Set(listing.unreadable.map(({ path }) => path));
    for (const { entry, pin } of group) {
      if (unread.has(pin.previewSize) || unreadable.has(pin.path)) continue;
      if (!present.has(pin.previewSha256) && !(await tryUnpin(context, entry))) return;
      index.journal.dropOwed(entry);
    }
  }
}

/** False if the library cannot be written to now. */
export async function tryUnpin(
  { library }: PhoneContext,
  { versionId, ...pin }: OwedUnpin,
): Promise<boolean> {
  try {
    await library.unpin(versionId, pin);
    return true;
  } catch (error) {
    if (hasCode(error, 'library-unavailable', 'library-full', 'transient')) return false;
    throw error;
  }
}
