import type { Place } from '../../shared/library.ts';
import type { CaptureTime, Photo, Pin, TrashReason } from '../../shared/photo.ts';
import * as entries from './entries.ts';
import { takeOwnCopy } from './own-copy.ts';
import { reread } from './read.ts';
import type { PhotoRecord } from './records.ts';
import * as rules from './rules.ts';
import type { Records } from './stores.ts';
import {
  present,
  publish,
  requirePhoto,
  requirePhotoOf,
  transact,
  versionOf,
  type Workspace,
} from './workspace.ts';

type Rule = (photo: PhotoRecord) => PhotoRecord;

function edit(
  workspace: Workspace,
  find: (records: Records) => Promise<PhotoRecord>,
  rule: Rule,
): Promise<Photo> {
  return transact(workspace, async (transaction) => {
    const before = await find(transaction);
    const after = rule(before);
    if (after !== before) await publish(workspace, transaction, after);
    return present(after, await transaction.policy());
  });
}

async function editPhoto(workspace: Workspace, photoId: string, rule: Rule): Promise<void> {
  await edit(workspace, (records) => requirePhoto(records, photoId), rule);
}

async function editVersion(workspace: Workspace, versionId: string, rule: Rule): Promise<void> {
  await edit(workspace, (records) => requirePhotoOf(records, versionId), rule);
}

/** Tries the rule first, so that a stale request reads no bytes and marks nothing. */
async function rereadFor(workspace: Workspace, versionId: string, rule: Rule): Promise<void> {
  rule(await workspace.metadata.read((records) => requirePhotoOf(records, versionId)));
  await reread(workspace, versionId);
}

export function move(workspace: Workspace, photoId: string, from: Place, to: Place): Promise<void> {
  return editPhoto(workspace, photoId, (photo) => entries.move(photo, from, to));
}

export function join(workspace: Workspace, photoId: string, album: string, name?: string): Promise<void> {
  return editPhoto(workspace, photoId, (photo) => entries.join(photo, album, name));
}

/** False, with nothing changed, if no other album holds the photo. */
export async function leave(workspace: Workspace, photoId: string, albums: string[]): Promise<boolean> {
  const after = await edit(
    workspace,
    (records) => requirePhoto(records, photoId),
    (photo) => entries.leave(photo, albums) ?? photo,
  );
  return !albums.includes(after.album);
}

export function redate(
  workspace: Workspace,
  photoId: string,
  from: CaptureTime,
  to: CaptureTime,
): Promise<void> {
  return editPhoto(workspace, photoId, (photo) => rules.redate(photo, from, to));
}

/** A `live` pin comes just before the phone gives its original up. Any other needs room only for an archive's file. */
export async function pin(workspace: Workspace, versionId: string, added: Pin, live: boolean): Promise<void> {
  const rule: Rule = (photo) => rules.pin(photo, versionId, added, live);
  if (workspace.archives || (live && workspace.follower)) {
    rule(await workspace.metadata.read((records) => requirePhotoOf(records, versionId)));
    await takeOwnCopy(workspace, versionId);
    if (live && workspace.follower) await workspace.follower.protect(versionId);
  }
  await editVersion(workspace, versionId, rule);
}

export async function protect(workspace: Workspace, versionId: string): Promise<void> {
  await takeOwnCopy(workspace, versionId);
  await workspace.follower?.protect(versionId);
}

export function unpin(workspace: Workspace, versionId: string, key: rules.PinKey): Promise<void> {
  return transact(workspace, async (transaction) => {
    // A version that the library does not know has no pin, which is what was asked for.
    const before = await transaction.photoOf(versionId);
    const after = before && rules.unpin(before, versionId, key);
    if (after && after !== before) await publish(workspace, transaction, after);
  });
}

export function trash(
  workspace: Workspace,
  photoId: string,
  versionId: string,
  reason: TrashReason,
): Promise<void> {
  workspace.content.releaseReserve?.();
  return editPhoto(workspace, photoId, (photo) =>
    rules.trash(photo, versionId, reason, workspace.sources.now()),
  );
}

export function retire(workspace: Workspace, versionId: string, reason: TrashReason): Promise<void> {
  return editVersion(workspace, versionId, (photo) =>
    rules.retire(photo, versionId, reason, workspace.sources.now()),
  );
}

export function discard(workspace: Workspace, versionId: string): Promise<void> {
  return editVersion(workspace, versionId, (photo) =>
    rules.discard(photo, versionId, workspace.sources.now()),
  );
}

export async function promote(workspace: Workspace, versionId: string, headId: string): Promise<Photo> {
  const rule: Rule = (photo) => rules.promote(photo, versionId, headId);
  await rereadFor(workspace, versionId, rule);
  return edit(workspace, (records) => requirePhotoOf(records, versionId), rule);
}

export async function approve(workspace: Workspace, versionId: string): Promise<Photo> {
  const rule: Rule = (photo) => rules.approve(photo, versionId, workspace.sources.now());
  await rereadFor(workspace, versionId, rule);
  return edit(workspace, (records) => requirePhotoOf(records, versionId), rule);
}

export function setDeclined(workspace: Workspace, versionId: string, declined: boolean): Promise<void> {
  return editVersion(workspace, versionId, (photo) => rules.setDeclined(photo, versionId, declined));
}

export async function separate(workspace: Workspace, versionId: string): Promise<Photo> {
  await rereadFor(workspace, versionId, (photo) => rules.separate(photo, versionId));
  return transact(workspace, async (transaction) => {
    const policy = await transaction.policy();
    const before = await requirePhotoOf(transaction, versionId);
    const rest = rules.separate(before, versionId);
    if (rest === before) return present(before, policy);
    const photo = rules.newPhoto(workspace.sources.newId(), before, versionOf(before, versionId));
    await publish(workspace, transaction, rest);
    await publish(workspace, transaction, { ...photo, separatedWith: versionId });
    return present(photo, policy);
  });
}
