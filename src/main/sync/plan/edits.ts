// What becomes of a file that is known to be an edit of a library version.

import type { Copy, UnapprovedState } from '../../../shared/photo.ts';
import type { ReplaceAction, UploadAction } from '../../db/action.ts';
import { baseAction } from '../action.ts';
import type { Lookup } from './lookup.ts';
import type { FileStatus, Hashed } from './status.ts';

const KEPT_AS = {
  version: 'as a waiting version',
  stacked: 'stacked under the photo, in no album',
  beside: 'beside the photo, in no album',
};

const UPDATE_SERVER = 'Update Albumen on the server to have edits stored without approval.';

/** Whether a preview or another file needs this version, so that an edit must not replace it. */
export function isReferenced(lookup: Lookup, { version }: Copy): boolean {
  return version.pins.length > 0 || lookup.references(version.sha256);
}

/** For an edit that the library lacks. */
export function classifyNewEdit(lookup: Lookup, subject: Hashed, base: Copy, declined: boolean): FileStatus {
  const changed: FileStatus = { role: 'undecided', difference: 'changed', state: 'local', copy: base };
  const action = replacing(lookup, subject, base);
  if (!declined) return { ...changed, action };
  if (action.stored !== undefined) return { ...changed, action: asUnapproved(action, 'declined') };
  return { ...changed, note: `This edit is not backed up: you chose to keep the old one. ${UPDATE_SERVER}` };
}

/** For a file whose bytes the library has as an unapproved edit. It stays on the phone until it is current. */
export function classifyStoredEdit(lookup: Lookup, subject: Hashed, edit: Copy): FileStatus {
  const { photo, version } = edit;
  const stored: FileStatus = { role: 'undecided', difference: 'changed', state: 'uploaded', copy: edit };
  if (version.state === 'declined') {
    return { ...stored, note: 'You chose to keep the old one. The library keeps this edit too.' };
  }
  // A base that has become a photo of its own can no longer be replaced, and nor can the edit itself.
  const base = { photo, version: photo.versions.find(({ id }) => id === version.editOf) ?? version };
  const action = replacing(lookup, subject, base, version.id);
  if (base.version === version || !isReferenced(lookup, base)) return { ...stored, action };
  const reason = 'Edited on the phone. Another file stands on the original, so both are kept.';
  return { ...stored, role: 'original', copy: undefined, action: { ...asSeparatePhoto(action), reason } };
}

function replacing(lookup: Lookup, subject: Hashed, base: Copy, storedAs?: string): ReplaceAction {
  const { file, trusted, album, fingerprint } = subject;
  const { trash, waitingEdits } = lookup.snapshots.capabilities;
  const fate = trash
    ? 'sends the earlier version to the trash'
    : 'leaves the earlier version beside it, as the library has no trash';
  const [what, effect] =
    base.version.state === 'current'
      ? ['Edited on the phone.', `Approving ${fate}.`]
      : ['Edited on the phone, and elsewhere too.', 'Approving makes a conflict, for you to settle.'];
  const until = waitingEdits
    ? `${storedAs ? 'Stored' : 'Stored when you apply,'} ${KEPT_AS[waitingEdits]}.`
    : `It is not backed up until you answer. ${UPDATE_SERVER}`;
  return {
    ...baseAction('replace', file.path, file.size, `${what} ${until} ${effect}`),
    file,
    trusted,
    sha256: fingerprint.sha256,
    versionId: base.version.id,
    libraryAlbum: album.libraryAlbum,
    stored: waitingEdits ? storedAs !== undefined : undefined,
    storedAs,
  };
}

function asUpload(action: ReplaceAction, reason: string): UploadAction {
  const { path, size, file, trusted, libraryAlbum, sha256, storedAs } = action;
  return { ...baseAction('upload', path, size, reason), file, trusted, libraryAlbum, sha256, storedAs };
}

export function asSeparatePhoto(action: ReplaceAction): UploadAction {
  return {
    ...asUpload(action, 'An edit, kept beside its original as a photo of its own.'),
    deliberate: true,
  };
}

export function asUnapproved(action: ReplaceAction, state: UnapprovedState): UploadAction {
  const reason =
    state === 'waiting'
      ? 'An edit, kept in the library until you decide. It replaces nothing yet.'
      : 'You chose to keep the old one. The library keeps the edit too, and it replaces nothing.';
  return { ...asUpload(action, reason), edit: { of: action.versionId, state } };
}
