import type { Stamp } from '../../../media/media.ts';
import { type Copy, nameIn, type Pin } from '../../../shared/photo.ts';
import type { Reason } from '../../../shared/reasons.ts';
import type { Asset } from '../../db/schema.ts';
import { albumFor } from '../album-names.ts';
import { newAsset } from '../asset.ts';
import { isSafe, pinOf } from '../catalogue.ts';
import { isRetagged, retaggedKey } from '../marking.ts';
import { originalNameOf } from '../names.ts';
import { nameOf } from '../paths.ts';
import type { Lookup } from './lookup.ts';
import { type FileStatus, type Hashed, recording, renaming } from './status.ts';

/** An exact preview is never sent anywhere. At most the index and the pin are brought up to date. */
export function classifyPreview(lookup: Lookup, subject: Hashed, stamp: Stamp): FileStatus {
  const { file } = subject;
  const { marking, sha256: content } = subject.fingerprint;
  const sha256 = isRetagged(marking) ? retaggedKey(content) : content;
  const moved = lookup.movedTo(file.path);
  const before = moved ?? lookup.assetAt(file.path);
  const copy = lookup.library.best(stamp.hash, before?.versionId ?? stampedVersion(lookup, stamp));
  const state = copy && isSafe(copy) ? 'preview' : 'orphaned';
  const asset: Asset = {
    ...newAsset(lookup.phoneId, file.path, stamp.hash, file.size),
    state,
    versionId: copy?.version.id ?? null,
    previewSha256: sha256,
    origin: stamp.origin,
  };
  const note = state === 'orphaned' ? whyOrphaned(copy) : undefined;
  const difference = state === 'preview' ? 'both' : 'phone-only';
  const status: FileStatus = { role: 'preview', difference, state, copy, asset, note };

  const pinnable = copy !== undefined && copy.version.state !== 'purged';
  const pinned = pinOf(copy, lookup.phoneId, sha256);
  // A duplicate does not take the pin from the path where the preview still is.
  const pinStays = pinned !== undefined && lookup.mayHold(pinned.path, content);
  const pin: Pin | undefined =
    pinnable && !pinStays
      ? { phoneId: lookup.phoneId, path: file.path, previewSha256: sha256, previewSize: file.size }
      : undefined;
  if (moved?.previewSha256) {
    const nameAt = (path: string): string => originalNameOf(nameOf(path), stamp.name);
    const names: [string, string] = [nameAt(moved.path), nameAt(file.path)];
    return { ...status, action: { ...renaming(lookup, subject, { moved, asset, copy, names }), pin } };
  }

  const recorded = before?.previewSha256 === sha256 && before.state === state;
  if (recorded && (!pinnable || pinned)) return status;
  const album = copy && albumFor(subject.album, copy.photo);
  const isDuplicate = !before && pinned !== undefined && pinStays && pinned.path !== file.path;
  if (isDuplicate && album && lookup.snapshots.manyAlbums && copy.version.state === 'current' && !note) {
    const join = { photoId: copy.photo.id, album, name: originalNameOf(nameOf(file.path), stamp.name) };
    const joining: Reason = { code: 'joins-album', album, name: copy.photo.name };
    if (nameIn(copy.photo, album) === undefined)
      return { ...status, action: { ...recording('markPreview', file, asset, joining), join } };
  }
  const reason: Reason = note ?? { code: 'preview', name: stamp.name };
  const kind = state === 'preview' ? 'markPreview' : 'markOrphaned';
  return { ...status, action: { ...recording(kind, file, asset, reason), from: moved?.path, pin } };
}

function stampedVersion(lookup: Lookup, stamp: Stamp): string | undefined {
  return lookup.library.photo(stamp.photo)?.versions.find(({ sha256 }) => sha256 === stamp.hash)?.id;
}

function whyOrphaned(copy: Copy | undefined): Reason {
  if (!copy) return { code: 'original-unknown' };
  if (copy.version.locked) return { code: 'original-locked' };
  if (copy.version.state === 'purged') return { code: 'original-purged' };
  if (copy.version.damaged) return { code: 'original-damaged' };
  return { code: 'original-trashed' };
}
