import pLimit from 'p-limit';
import { AlbumenError } from '../../../shared/errors.ts';
import type { Commit, Destination, Place, Receipt } from '../../../shared/library.ts';
import { type CaptureTime, isUnapproved, sha1Only } from '../../../shared/photo.ts';
import type { Staged } from '../../../store/core/commit.ts';
import type { PhotoRecord, VersionRecord } from '../../../store/core/records.ts';
import * as rules from '../../../store/core/rules.ts';
import { stale, versionOf } from '../../../store/core/workspace.ts';
import type { Digests } from '../../sync/library.ts';
import { addToAlbum } from './albums.ts';
import type { Asset } from './answers.ts';
import { afresh, bringAbout, inherit } from './edits.ts';
import { Hasher } from './hasher.ts';
import { HOW_TO_MEND } from './read.ts';
import { versionFrom } from './records.ts';
import { isOwn, learn, observe, rowOf } from './refresh.ts';
import type { Operation } from './schema.ts';
import { requirePhoto, requirePhotoOf, type Session, save } from './session.ts';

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
  const inTurn = pLimit(1);
  let spent = false;
  return {
    content: path,
    commit: (commit) =>
      inTurn(async () => {
        const earlier = await receipt(session, commit.operationId);
        if (spent && !earlier)
          throw new AlbumenError('misuse', 'These bytes are no longer staged.', 'Stage them again.');
        const result = earlier ?? (await send(session, file, commit));
        spent = true;
        return result;
      }),
    release: () =>
      inTurn(() => {
        spent = true;
        return session.spool.remove(path);
      }),
  };
}

/** Finishes an operation that Immich has the bytes of, from wherever it was interrupted. */
export async function receipt(session: Session, operationId: string): Promise<Receipt | null> {
  const operation = session.notes.operation(operationId);
  if (!operation) return null;
  const assetId = operation.assetId ?? (await session.api.duplicateOf(operation.sha1));
  if (!assetId) return null;
  if (operation.outcome) return receiptFor(session, operation, assetId);
  const asset = await session.api.asset(assetId);
  return asset && !obstacle(session, operation, asset) ? finish(session, operation, asset) : null;
}

async function send(session: Session, file: Spooled, commit: Commit): Promise<Receipt> {
  const { api, notes } = session;
  const { sha1, sha256, size } = file;
  const { name, takenAt, takenOffset } = placeOf(session, commit.destination);
  const noted = (assetId: string | null, earlierId: string | null): Operation => {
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
    notes.transaction(() => {
      if (!notes.operation(operation.id)?.outcome) notes.putOperation(operation);
    });
    return operation;
  };
  let assetId = await api.duplicateOf(sha1);
  let operation = noted(assetId, assetId);
  if (!assetId) {
    const dates = {
      createdAt: new Date(takenAt + (takenOffset ?? '')),
      modifiedAt: new Date(commit.mtime * 1000),
    };
    const { id, created } = await api.upload({ ...file, ...dates, name });
    assetId = id;
    operation = noted(id, created ? null : id);
  }
  const asset = await api.asset(assetId);
  if (!asset) {
    const cause =
      'Immich says it has this file, but does not show it: it is in the locked folder, or being purged.';
    throw new AlbumenError(
      'file-unavailable',
      cause,
      'It stays on the phone, and does not count as backed up.',
    );
  }
  const refusal = obstacle(session, operation, asset);
  if (refusal) throw refusal;
  return finish(session, operation, asset);
}

function damagedCopy(): AlbumenError {
  return new AlbumenError('damaged', 'Immich’s copy is missing or damaged.', HOW_TO_MEND);
}

function placeOf(session: Session, destination: Destination): Place & CaptureTime {
  if (destination.kind === 'heal') throw damagedCopy();
  if (destination.kind === 'photo') return destination;
  const photo = requirePhoto(session, destination.photoId);
  const { takenAt, takenOffset } = destination.captured ?? versionOf(photo, photo.versionId);
  return { album: photo.album, name: photo.name, takenAt, takenOffset };
}

/** Immich computes both from what it received, and compares neither with what was sent. */
function isIntact({ sha1, size }: Operation, asset: Asset): boolean {
  return asset.checksum === sha1 && (asset.exifInfo?.fileSizeInByte ?? size) === size;
}

/** Why an asset that was there before the operation cannot stand for it. Such an asset is left as it is. */
function obstacle(session: Session, operation: Operation, asset: Asset): AlbumenError | undefined {
  if (asset.id !== operation.earlierId || session.notes.operation(operation.id)?.outcome) return undefined;
  if (!isIntact(operation, asset) || !isOwn(session, asset)) {
    const cause = 'It did not arrive intact: Immich took it for a different file that it already has.';
    return new AlbumenError('transient', cause, 'Check the connection, and any proxy in front of Immich.');
  }
  observe(session, [asset]);
  learn(session, [operation]);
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
  const { notes } = session;
  const { destination } = operation.commit;
  if (isIntact(operation, asset)) {
    if ('photoId' in destination) {
      const photo = await afresh(session, requirePhoto(session, destination.photoId));
      const waits = isUnapproved(versionOf(photoAfter(session, operation, asset), asset.id));
      if (!waits) await inherit(session, photo, asset.id);
    } else await addToAlbum(session, placeOf(session, destination).album, asset.id);
  }
  if ('photoId' in destination) {
    const before = requirePhoto(session, destination.photoId);
    await bringAbout(session, before, photoAfter(session, operation, asset));
  }
  return notes.transaction(() => {
    const latest = notes.operation(operation.id);
    if (latest?.outcome) return receiptFor(session, latest, latest.assetId ?? asset.id);
    const photo = photoAfter(session, operation, asset);
    const row = notes.asset(asset.id) ?? rowOf(asset, photo.id);
    // A listing may have come across the new asset first, and taken it for a photo of its own.
    if (row.photoId !== photo.id) notes.forgetPhoto(row.photoId);
    notes.putAsset({ ...row, photoId: photo.id, sentHere: asset.id !== operation.earlierId });
    notes.putPhoto(photo);
    const conflict = destination.kind === 'version' && photo.versionId !== asset.id;
    const done: Operation = { ...operation, assetId: asset.id, outcome: conflict ? 'conflict' : 'committed' };
    notes.putOperation(done);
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
