// What becomes of a file that is known to be an edit of a library version.

import { type Copy, headOf, isEarlier, type UnapprovedState } from '../../../shared/photo.ts';
import type { Reason } from '../../../shared/reasons.ts';
import type { ReplaceAction, UploadAction } from '../../db/action.ts';
import { baseAction } from '../action.ts';
import type { Lookup } from './lookup.ts';
import type { FileStatus, Hashed } from './status.ts';

/** Names a preview or another file that needs this version, so that an edit must not replace it. */
export function whyNeeded(lookup: Lookup, { version }: Copy): Reason | undefined {
  const code = 'earlier-needed';
  const pin = version.pins.find(({ phoneId }) => phoneId === lookup.phoneId) ?? version.pins[0];
  if (pin) return { code, path: pin.path, preview: true, otherPhone: pin.phoneId !== lookup.phoneId };
  return lookup.references(version.sha256) ? { code, path: lookup.pathOf(version.sha256) } : undefined;
}

/**
 * The version that a new edit of `base` would replace. Going back to an earlier version is no rival edit,
 * unless that version was itself edited somewhere else.
 */
export function replacedBy(base: Copy): Copy {
  const { photo, version } = base;
  const head = headOf(photo);
  const isOwn = head.source === version.source || head === photo.versions[0];
  return version.state !== 'conflict' && isOwn && isEarlier(photo, head, version)
    ? { photo, version: head }
    : base;
}

/** For an edit that the library lacks. */
export function classifyNewEdit(lookup: Lookup, subject: Hashed, base: Copy, declined: boolean): FileStatus {
  const changed: FileStatus = { role: 'undecided', difference: 'changed', state: 'local', copy: base };
  const action = replacing(lookup, subject, base);
  if (!declined) return { ...changed, action };
  if (action.stored !== undefined) return { ...changed, action: asUnapproved(action, 'declined') };
  return { ...changed, note: { code: 'declined-not-stored' } };
}

/** For a file whose bytes the library has as an unapproved edit. It stays on the phone until it is current. */
export function classifyStoredEdit(lookup: Lookup, subject: Hashed, edit: Copy): FileStatus {
  const { photo, version } = edit;
  const stored: FileStatus = { role: 'undecided', difference: 'changed', state: 'uploaded', copy: edit };
  if (version.state === 'declined') {
    return { ...stored, note: { code: 'declined' } };
  }
  // A base that has become a photo of its own can no longer be replaced, and nor can the edit itself.
  const base = { photo, version: photo.versions.find(({ id }) => id === version.editOf) ?? version };
  const action = replacing(lookup, subject, base, version.id);
  const because = base.version !== version && whyNeeded(lookup, base);
  if (!because) return { ...stored, action };
  return { ...stored, role: 'original', copy: undefined, action: { ...asSeparatePhoto(action), because } };
}

function replacing(lookup: Lookup, subject: Hashed, base: Copy, storedAs?: string): ReplaceAction {
  const { file, trusted, album, fingerprint } = subject;
  const { trash, waitingEdits } = lookup.snapshots.capabilities;
  const because: Reason = {
    code: 'edited',
    conflicts: base.version.state !== 'current',
    stored: storedAs !== undefined,
    keptAs: waitingEdits || null,
    hasTrash: trash,
  };
  return {
    ...baseAction('replace', file.path, file.size, because),
    file,
    trusted,
    sha256: fingerprint.sha256,
    versionId: base.version.id,
    libraryAlbum: album.libraryAlbum,
    dated: album.dated,
    stored: waitingEdits ? storedAs !== undefined : undefined,
    storedAs,
  };
}

function asUpload(action: ReplaceAction, reason: Reason): UploadAction {
  const { path, size, file, trusted, libraryAlbum, dated, sha256, storedAs } = action;
  return {
    ...baseAction('upload', path, size, reason),
    file,
    trusted,
    libraryAlbum,
    dated,
    sha256,
    storedAs,
  };
}

export function asSeparatePhoto(action: ReplaceAction): UploadAction {
  return {
    ...asUpload(action, { code: 'edit-separate' }),
    deliberate: true,
  };
}

export function asUnapproved(action: ReplaceAction, state: UnapprovedState): UploadAction {
  const reason: Reason = { code: `edit-${state}` };
  return { ...asUpload(action, reason), edit: { of: action.versionId, state } };
}
