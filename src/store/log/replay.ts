import { isDeepStrictEqual } from 'node:util';
import type { Sources } from '../../common/sources.ts';
import { adoptAlbumChanges } from '../core/albums.ts';
import { merge, without } from '../core/merge.ts';
import { blocksOf } from '../core/objects.ts';
import type { PhotoRecord } from '../core/records.ts';
import { pin, promote, setStored } from '../core/rules.ts';
import type { LogStore, MetadataStore, Transaction } from '../core/stores.ts';
import type { Summary } from './compare.ts';
import { entriesFrom, type LoggedPhoto } from './entry.ts';

const PHOTOS_AT_ONCE = 500;

/**
 * Brings a database that is behind its log up to date. Photos are published at new positions, beyond all
 * in the log, so a cursor from the lost stretch is void. If it is cut short, it can be done again.
 */
export async function replay(
  store: MetadataStore,
  log: LogStore,
  sources: Sources,
  unknown: Summary,
): Promise<void> {
  const hasDiverged = await store.write(async (transaction) => {
    const hasMovedOn = ((await transaction.lastChange())?.position ?? 0) >= unknown.first;
    if (unknown.settings && !hasMovedOn) await transaction.setPolicy(unknown.settings);
    await transaction.advance(sources.newId(), unknown.last);
    await adoptAlbumChanges(transaction, unknown.albumChanges.values(), () => sources.newId());
    return hasMovedOn;
  });

  const deferred: LoggedPhoto[] = [];
  const restoreAll = (photos: LoggedPhoto[], isLastTry: boolean): Promise<void> =>
    store.write(async (transaction) => {
      const replaying = { transaction, sources, since: unknown.first, hasDiverged, isLastTry };
      for (const logged of photos) if (!(await restore(replaying, logged))) deferred.push(logged);
    });

  const batch: LoggedPhoto[] = [];
  for await (const entries of entriesFrom(log, unknown.first)) {
    for (const { position, photos } of entries) {
      batch.push(...photos.filter(({ photo }) => unknown.photos.get(photo.id) === position));
      if (batch.length >= PHOTOS_AT_ONCE) await restoreAll(batch.splice(0), false);
    }
  }
  await restoreAll(batch, false);
  await restoreAll(deferred.splice(0), true);
}

interface Replaying {
  transaction: Transaction;
  sources: Sources;
  /** The first position that the database lacks. */
  since: number;
  /** Whether the database has changes of its own from there on. */
  hasDiverged: boolean;
  isLastTry: boolean;
}

/** Whether the database has changed this photo in the stretch where it and the log differ. */
async function hasChanged({ transaction, since }: Replaying, photoId: string): Promise<boolean> {
  return ((await transaction.positionOf(photoId)) ?? 0) >= since;
}

/** `photo` with the pins of `other` as well. A needless pin only keeps bytes, and a lost one may not. */
function withPinsOf(photo: PhotoRecord, other: PhotoRecord): PhotoRecord {
  let pinned = photo;
  for (const { id, state } of photo.versions) {
    const pins = state === 'purged' ? [] : (other.versions.find((each) => each.id === id)?.pins ?? []);
    for (const each of pins) pinned = pin(pinned, id, each, false);
  }
  return pinned;
}

/** The photo without a version. If that was its head, the newest of the rest is, or else nothing is left. */
function yielding(photo: PhotoRecord, versionId: string): PhotoRecord | undefined {
  if (photo.versionId !== versionId) return without(photo, versionId);
  const head = photo.versions.findLast(({ id, state }) => id !== versionId && state !== 'purged');
  return head && without(promote(photo, head.id, versionId), versionId);
}

/** False if it has to wait: one of its versions is still another photo's head. */
async function restore(replaying: Replaying, logged: LoggedPhoto): Promise<boolean> {
  const { transaction, sources, hasDiverged, isLastTry } = replaying;
  // Logged from a damaged database. Its files are left for a rebuild to find.
  if (!logged.photo.versions.some(({ id }) => id === logged.photo.versionId)) return true;
  const held = await transaction.photo(logged.photo.id);
  const databaseLeads = held !== undefined && (await hasChanged(replaying, held.id));
  let photo: PhotoRecord | undefined = databaseLeads
    ? withPinsOf(merge(held, logged.photo), logged.photo)
    : merge(logged.photo, held);

  // A version that was separated belongs to one photo in the log and to another in the database.
  const others = new Map<string, PhotoRecord>();
  for (const { id } of photo.versions) {
    const found = await transaction.photoOf(id);
    if (!found || found.id === logged.photo.id) continue;
    const owner = others.get(found.id) ?? found;
    if (owner.versionId === id && !isLastTry) return false;
    if (owner.versionId === id) {
      others.set(owner.id, withPinsOf(owner, logged.photo));
      photo = photo && yielding(photo, id);
    } else if (await hasChanged(replaying, owner.id)) {
      // Any other owner's own entry is still to come, and must not be taken for a rival.
      others.set(owner.id, without(owner, id));
      if (hasDiverged) photo = photo && withPinsOf(photo, owner);
    }
  }
  for (const other of others.values()) await transaction.publish(other, sources.newId());
  if (!photo) return true;
  for (const { id, archived } of photo.versions)
    if (archived && logged.manifests[id]) photo = setStored(photo, id);
  if (!isDeepStrictEqual(photo, held)) await transaction.publish(photo, sources.newId());

  for (const { id, state, size } of photo.versions) {
    const manifest = logged.manifests[id];
    const [block] = await transaction.blocks(id);
    // The database may still have the object as staged, which would let a cleanup remove it.
    if (manifest) await transaction.takePending(manifest.object);
    if (state === 'purged') await transaction.removeBlocks(id);
    else if (manifest && (!block || (!databaseLeads && block.object !== manifest.object))) {
      await transaction.removeBlocks(id);
      await transaction.addBlocks(id, blocksOf(manifest.object, size, manifest.blocks));
    }
  }
  for (const operation of logged.operations) {
    if (!(await transaction.operation(operation.id))) await transaction.addOperation(operation);
  }
  return true;
}
