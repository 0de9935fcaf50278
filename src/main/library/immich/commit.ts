import pLimit from 'p-limit';
import { AlbumenError, misuse } from '../../../shared/errors.ts';
import type { Commit, Destination, Place, Receipt } from '../../../shared/library.ts';
import { type CaptureTime, isUnapproved, sha1Only } from '../../../shared/photo.ts';
import type { Staged } from '../../../store/core/commit.ts';
import type { PhotoRecord, VersionRecord } from '../../../store/core/records.ts';
import * as rules from '../../../store/core/rules.ts';
import { stale, versionOf } from '../../../store/core/workspace.ts';
import { Unstorable } from '../../sync/failures.ts';
import type { Digests } from '../../sync/library.ts';
import { addToAlbum } from './albums.ts';
import type { Asset } from './answers.ts';
import { applyToImmich } from './apply.ts';
import { refreshPhoto } from './edits.ts';
import { Hasher } from './hasher.ts';
import { HOW_TO_REPAIR } from './read.ts';
import { isExtracted, versionFrom } from './records.ts';
import { isOwn, recordDigests, recordListed, rowOf } from './refresh.ts';
import type { Operation } from './schema.ts';
import { requirePhoto, requirePhotoOf, type Session, save } from './session.ts';
import { upload } from './upload.ts';

type Spooled = Digests & { path: string; size: number };

export async function stage(
  session: Session,
  bytes: AsyncIterable<Uint8Array>,
  size: number,
): Promise<Staged> {
  const hasher = new Hasher();
  const path = await session.spool.write(hasher.through(bytes));
  if (hasher.size !== size) {
    await session.spool.remove(path);
    throw stale(`${hasher.size} bytes came where ${size} were announced.`);
  }
  const file = { path, size, ...hasher.digests() };
  const exclusively = pLimit(1);
  let used = false;
  return {
    content: path,
    commit: (commit) =>
      exclusively(async () => {
        const earlier = await receipt(session, commit.operationId);
        if (used && !earlier) throw misuse('These bytes are no longer staged.', 'Stage them again.');
        const result = earlier ?? (await send(session, file, commit));
        used = true;
        return result;
      }),
    release: () =>
      exclusively(() => {
        used = true;
        return session.spool.remove(path);
      }),
  };
}

/** Finishes an interrupted operation if Immich has its bytes. Null if it has not. */
export async function receipt(session: Session, operationId: string): Promise<Receipt | null> {
  const operation = session.db.operation(operationId);
  if (!operation) return null;
  const assetId = operation.assetId ?? (await session.api.duplicateOf(operation.sha1))?.id;
  if (!assetId) return null;
  if (operation.outcome) return receiptFor(session, operation, assetId);
  const asset = await session.api.asset(assetId);
  return asset && !duplicateError(session, operation, asset) ? finish(session, operation, asset) : null;
}

async function send(session: Session, file: Spooled, commit: Commit): Promise<Receipt> {
  const { api, db } = session;
  const { sha1, sha256, size } = file;
  const place = placeOf(session, commit.destination);
  const recordOperation = (assetId: string | null, earlierId: string | null): Operation => {
    const operation = {
      id: commit.operationId,
      commit,
      sha1,
      sha256,
      size,
      assetId,
      earlierId,
      outcome: null,
    };
    db.transaction(() => {
      if (!db.operation(operation.id)?.outcome) db.putOperation(operation);
    });
    return operation;
  };
  let duplicate = await api.duplicateOf(sha1);
  let assetId = duplicate?.id ?? null;
  let operation = recordOperation(assetId, assetId);
  if (!assetId) {
    const { id, created } = await session.withUploadSlot(() => upload(session, file, commit, place));
    assetId = id;
    operation = recordOperation(id, created ? null : id);
    // Immich finds it by the SHA-1 of what it received. Many uploads share this one request.
    duplicate = await api.duplicateOf(sha1);
    if (created && duplicate?.id === id && !duplicate.isTrashed)
      return finish(session, operation, justUploaded(session, id, sha1, place.name));
  }
  const asset = await api.asset(assetId);
  if (!asset && duplicate?.id === assetId && !duplicate.isTrashed)
    throw new Unstorable({ code: 'locked-in-library' });
  if (!asset) {
    const cause = 'Immich says it has this file, but does not show it: it is being purged.';
    throw new AlbumenError('file-unavailable', cause, 'Try again once Immich has emptied its trash.');
  }
  const refusal = duplicateError(session, operation, asset);
  if (refusal) throw refusal;
  return finish(session, operation, asset);
}

/** All that is needed of a new asset, until a listing tells the rest. */
function justUploaded({ userId }: Session, id: string, checksum: string, originalFileName: string): Asset {
  const dates = { updatedAt: 0, fileCreatedAt: 0, fileModifiedAt: 0, localDateTime: 0 };
  return { id, ownerId: userId, libraryId: null, originalFileName, checksum, isTrashed: false, ...dates };
}

function damagedCopy(): AlbumenError {
  return new AlbumenError('damaged', 'Immich’s copy is missing or damaged.', HOW_TO_REPAIR);
}

function placeOf(session: Session, destination: Destination): Place & CaptureTime {
  if (destination.kind === 'heal') throw damagedCopy();
  if (destination.kind === 'photo') return destination;
  const photo = requirePhoto(session, destination.photoId);
  const { takenAt, takenOffset } = destination.captured ?? versionOf(photo, photo.versionId);
  return { album: photo.album, name: photo.name, takenAt, takenOffset };
}

/** Immich computes both from what it received, and never compares them with what was sent. */
function isIntact({ sha1, size }: Operation, asset: Asset): boolean {
  return asset.checksum === sha1 && (asset.exifInfo?.fileSizeInByte ?? size) === size;
}

/** Why an existing asset with the same checksum cannot count as this upload. That asset is not changed. */
function duplicateError(session: Session, operation: Operation, asset: Asset): AlbumenError | undefined {
  if (asset.id !== operation.earlierId || session.db.operation(operation.id)?.outcome) return undefined;
  if (!isIntact(operation, asset) || !isOwn(session, asset)) {
    const cause = 'It did not arrive intact: Immich took it for a different file that it already has.';
    return new AlbumenError('transient', cause, 'Check the connection, and any proxy in front of Immich.');
  }
  if (isExtracted(asset)) return new Unstorable({ code: 'part-of-motion-photo' });
  recordListed(session, [asset]);
  recordDigests(session, [operation]);
  const { destination } = operation.commit;
  const photo = requirePhotoOf(session, asset.id);
  if (versionOf(photo, asset.id).damaged) return damagedCopy();
  if ('photoId' in destination) {
    return destination.photoId === photo.id
      ? undefined
      : stale(`Immich already has this edit, as ${photo.name}.`);
  }
  if (!asset.isTrashed) return undefined;
  const cause = `Immich has this file in its trash, as ${photo.name}, and takes no second copy.`;
  return new AlbumenError('stale', cause, 'It does not count as backed up until it is restored from there.');
}

/** Every step can be repeated. An asset that did not arrive intact gets no album. */
async function finish(session: Session, operation: Operation, asset: Asset): Promise<Receipt> {
  const { db } = session;
  const { destination } = operation.commit;
  if ('photoId' in destination) {
    const before = await refreshPhoto(session, requirePhoto(session, destination.photoId));
    const after = photoAfter(session, operation, asset);
    const added = versionOf(after, asset.id);
    const inherits = isIntact(operation, asset) && !isUnapproved(added) && added.id !== before.versionId;
    await applyToImmich(session, before, after, inherits ? [added] : []);
  } else if (isIntact(operation, asset)) {
    await addToAlbum(session, placeOf(session, destination).album, asset.id);
  }
  return db.transaction(() => {
    const latest = db.operation(operation.id);
    if (latest?.outcome) return receiptFor(session, latest, latest.assetId ?? asset.id);
    const photo = photoAfter(session, operation, asset);
    const row = db.asset(asset.id) ?? rowOf(asset, photo.id);
    // A listing may have come across the new asset first, and taken it for a photo of its own.
    if (row.photoId !== photo.id) db.forgetPhoto(row.photoId);
    db.putAsset({ ...row, photoId: photo.id, sentHere: asset.id !== operation.earlierId });
    db.putPhoto(photo);
    const conflict = destination.kind === 'version' && photo.versionId !== asset.id;
    const done: Operation = { ...operation, assetId: asset.id, outcome: conflict ? 'conflict' : 'committed' };
    db.putOperation(done);
    return receiptFor(session, done, asset.id);
  });
}

function photoAfter(session: Session, operation: Operation, asset: Asset): PhotoRecord {
  const { destination, mtime, width, height, source } = operation.commit;
  const { album, takenAt, takenOffset } = placeOf(session, destination);
  const sha256 = isIntact(operation, asset) ? operation.sha256 : sha1Only(asset.checksum);
  const size = asset.exifInfo?.fileSizeInByte ?? operation.size;
  const version: VersionRecord = {
    ...versionFrom(asset),
    createdAt: session.sources.now(),
    sha256,
    size,
    mtime,
    width,
    height,
    source,
    takenAt,
    takenOffset,
  };
  if (!('photoId' in destination)) {
    if (asset.id === operation.earlierId) return requirePhotoOf(session, asset.id);
    return rules.newPhoto(asset.id, { album, name: asset.originalFileName }, version);
  }
  const photo = requirePhoto(session, destination.photoId);
  // An edit that was undone on the phone has the bytes, and so the asset, of an earlier version.
  const known = photo.versions.find(({ id }) => id === asset.id);
  if (known?.state === 'current') return photo;
  const others = { ...photo, versions: photo.versions.filter((each) => each !== known) };
  if (known?.id === photo.versionId) return rules.promote(photo, known.id, known.id);
  const added = { ...version, pins: known?.pins ?? [], baseId: destination.baseVersion };
  return destination.kind === 'edit'
    ? rules.addEdit(others, added, destination.state)
    : rules.addVersion(others, added);
}

function receiptFor(session: Session, { outcome }: Operation, versionId: string): Receipt {
  const record = requirePhotoOf(session, versionId);
  const photo = save(session, record);
  return {
    photo,
    versionId,
    checksum: versionOf(record, versionId).sha256,
    conflict: outcome === 'conflict',
  };
}
