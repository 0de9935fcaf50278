import type { Album } from '../../../shared/phone.ts';
import { albumsOf, type Copy, isDeleted, isLive, isUnapproved } from '../../../shared/photo.ts';
import { type Reason, reasonOf } from '../../../shared/reasons.ts';
import type { UploadAction } from '../../db/action.ts';
import type { Asset } from '../../db/schema.ts';
import { baseAction } from '../action.ts';
import { albumFor } from '../album-names.ts';
import { originalAsset } from '../asset.ts';
import { type FormerPreview, isReadable, isSafe } from '../catalogue.ts';
import { deletedFinding } from '../marking.ts';
import { nameOf } from '../paths.ts';
import { classifyNewEdit, classifyStoredEdit, replacedBy, whyNeeded } from './edits.ts';
import type { Lookup } from './lookup.ts';
import {
  alreadyHeld,
  type FileStatus,
  type Hashed,
  held,
  recording,
  renaming,
  type Subject,
} from './status.ts';

/** Classifies a file that is not a preview. `former` is its own preview, if it has been put back in its place. */
export function classifyOriginal(
  lookup: Lookup,
  subject: Hashed,
  former: FormerPreview | undefined,
): FileStatus {
  const { sha256 } = subject.fingerprint;
  const before = lookup.movedTo(subject.file.path) ?? lookup.assetAt(subject.file.path);
  const known = before?.identity === sha256;
  const copy = lookup.library.best(sha256, before?.versionId);
  if (copy && isSafe(copy) && isUnapproved(copy.version) && !former)
    return classifyStoredEdit(lookup, subject, copy);
  if (copy && isSafe(copy)) return classifyBackedUp(lookup, subject, copy, before, former);
  if (copy && !isDeleted(copy.version)) {
    const { mendByHand } = lookup.snapshots.capabilities;
    if (mendByHand) {
      const note: Reason = { code: 'needs-mending', advice: mendByHand };
      return { role: 'undecided', difference: 'phone-only', state: 'local', copy, note };
    }
    return uploading(subject, { code: copy.version.archived ? 'left-archive' : 'heals' }, copy);
  }

  const hold = lookup.holdOn(sha256);
  if (hold)
    return copy && hold.kind === 'deleted' ? heldAsDeleted(lookup, subject, copy) : alreadyHeld(lookup, hold);
  const received = lookup.library.copy(lookup.fileAt(subject.file.path)?.completes?.id ?? null);
  if (received) return classifyCompletion(lookup, subject, received);
  const superseded = copy !== undefined && isLive(copy.photo) && copy.version.trash?.reason === 'replaced';
  if (superseded && known) {
    const note: Reason = { code: 'newer-in-library' };
    return { role: 'undecided', difference: 'changed', state: 'local', copy, note };
  }
  if (before && !known) {
    const base = lookup.library.best(before.identity, before.versionId);
    const unrelated = subject.fingerprint.comparison?.relation === 'unrelated';
    const undone = superseded && copy.photo.id === base?.photo.id && !unrelated;
    if (!copy || undone) return classifyEdit(lookup, subject, before, base, undone);
  }
  if (copy) return heldAsDeleted(lookup, subject, copy);
  return uploading(subject, known ? { code: 'lost-from-library' } : newIn(subject.album));
}

function heldAsDeleted(lookup: Lookup, subject: Hashed, copy: Copy): FileStatus {
  return held(lookup, subject, deletedFinding(copy, lookup.library, nameOf(subject.file.path)));
}

function classifyBackedUp(
  lookup: Lookup,
  subject: Hashed,
  copy: Copy,
  before: Asset | undefined,
  former: FormerPreview | undefined,
): FileStatus {
  const { file } = subject;
  const asset = originalAsset(lookup.phoneId, file.path, copy, before);
  if (former) asset.kept = true;
  const status: FileStatus = { role: 'original', difference: 'both', state: 'uploaded', copy, asset };
  const unpin =
    former?.versionId && !lookup.stillHolds(former)
      ? { versionId: former.versionId, previewSha256: former.previewSha256 }
      : undefined;

  if (before && before.path !== file.path) {
    const names: [string, string] = [nameOf(before.path), nameOf(file.path)];
    return {
      ...status,
      action: { ...renaming(lookup, subject, { moved: before, asset, copy, names }), unpin },
    };
  }
  const recorded = before?.state === 'uploaded' && before.identity === asset.identity;
  if (recorded && !unpin) return status;
  const album = albumFor(subject.album, copy.photo);
  const canJoin = lookup.snapshots.manyAlbums && copy.version.state === 'current';
  if (!former && canJoin && !albumsOf(copy.photo).includes(album)) {
    const joining = inArchive(copy, album) ?? { code: 'joins-album', album, name: copy.photo.name };
    const join = { photoId: copy.photo.id, album, name: nameOf(file.path) };
    return { ...status, action: { ...recording('link', file, asset, joining), join } };
  }
  const reason: Reason = former
    ? { code: 'original-back' }
    : (inArchive(copy, null) ?? { code: 'already-stored', album: copy.photo.album, name: copy.photo.name });
  return { ...status, action: { ...recording('link', file, asset, reason), unpin } };
}

/** For the original of a version that the phone converted for MTP. */
function classifyCompletion(lookup: Lookup, subject: Hashed, received: Copy): FileStatus {
  if (!isLive(received.photo)) return heldAsDeleted(lookup, subject, received);
  if (received.version.state !== 'current') return uploading(subject, { code: 'completes-separately' });
  const status = uploading(subject, { code: 'completes' });
  return { ...status, action: { ...(status.action as UploadAction), completes: received.version.id } };
}

function inArchive({ photo: { album, name }, version }: Copy, joins: string | null): Reason | undefined {
  return version.archived && { code: 'in-archive', album, name, joins };
}

/** `undone`: the file is an earlier version of the same photo, so the library knows that they are related. */
function classifyEdit(
  lookup: Lookup,
  subject: Hashed,
  before: Asset,
  base: Copy | undefined,
  undone: boolean,
): FileStatus {
  const { sha256, comparison } = subject.fingerprint;
  const changed: FileStatus = { role: 'undecided', difference: 'changed', state: 'local', copy: base };
  if (comparison?.against === before.identity && !comparison.degraded && !undone) {
    if (comparison.relation === 'unrelated') {
      return uploading(subject, { code: 'name-reused' });
    }
    if (comparison.relation === 'unknown') {
      return uploading(subject, { code: 'not-comparable' });
    }
  }
  if (before.declinedSha256 === sha256) {
    if (base && isLive(base.photo)) return classifyNewEdit(lookup, subject, base, true);
    return uploading(subject, { code: 'earlier-not-shown' });
  }
  if (!base || !isReadable(base)) {
    return uploading(subject, { code: 'earlier-unreadable' });
  }
  if (comparison?.against !== before.identity) {
    return {
      ...changed,
      role: 'waiting',
      note: { code: 'not-compared' },
    };
  }
  if (comparison.degraded) {
    return held(lookup, subject, {
      kind: 'degraded',
      // In a comparison that the first release cached, this is a sentence.
      evidence: reasonOf(comparison.evidence),
      versionId: base.version.id,
    });
  }
  if (!isLive(base.photo)) return uploading(subject, { code: 'earlier-trashed' });
  const replaced = replacedBy(base);
  const needed = whyNeeded(lookup, replaced);
  if (needed) return uploading(subject, needed);
  return classifyNewEdit(lookup, subject, replaced, false);
}

/** Names the album where a link works it out. Of an album by date, only the pattern is known before the pull. */
export function newIn({ libraryAlbum, dated, rule }: Album): Reason {
  if (dated) return { code: 'new-by-date', album: libraryAlbum };
  return rule === undefined ? { code: 'new' } : { code: 'new-in-album', album: libraryAlbum };
}

export function uploading(subject: Subject, reason: Reason, damaged?: Copy): FileStatus {
  const { file, trusted, album, fingerprint } = subject;
  const action: UploadAction = {
    ...baseAction('upload', file.path, file.size, reason),
    file,
    trusted,
    libraryAlbum: album.libraryAlbum,
    dated: album.dated,
    sha256: fingerprint?.sha256 ?? null,
    heals: damaged?.version.id,
  };
  return { role: 'original', difference: 'phone-only', state: 'local', copy: damaged, action };
}
