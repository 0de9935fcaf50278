// Answers to an edit that the library has already.

import { type Copy, headOf, isUnapproved, type UnapprovedState } from '../../../shared/photo.ts';
import type { Outcome } from '../../../shared/run.ts';
import type { ReplaceAction, UploadAction } from '../../db/action.ts';
import { isSafe } from '../catalogue.ts';
import type { PhoneContext } from '../context.ts';
import { stale } from '../failures.ts';
import type { Done } from './job.ts';
import { recordOriginal } from './originals.ts';

export const IN_CONFLICT = 'It was edited elsewhere too. Both are kept, for you to choose between.';

/** Stale unless the phone's file and the library's copy are still the edit that was reviewed. */
export async function storedEdit(
  { phone, follower }: PhoneContext,
  { path, sha256 }: ReplaceAction | UploadAction,
  versionId: string,
): Promise<Copy> {
  if ((await phone.hash([path])).get(path) !== sha256)
    throw stale('The file has changed since it was reviewed.');
  const copy = follower.catalogue.copy(versionId);
  if (!copy || !isSafe(copy))
    throw stale('The library’s copy of the edit has been deleted or damaged since the review.');
  return copy;
}

export async function approveEdit(
  context: PhoneContext,
  path: string,
  versionId: string,
  outcome: Outcome,
): Promise<Done> {
  const photo = await context.library.approve(versionId);
  const version = photo.versions.find(({ id }) => id === versionId);
  if (!version) throw stale('The edit has been changed in the library since the review.');
  const reason =
    version.state === 'conflict'
      ? IN_CONFLICT
      : version.state === 'current'
        ? 'The edit is now the photo’s current version.'
        : 'The edit is in the photo’s history: another version has been made current since.';
  return { outcome, reason, record: () => recordOriginal(context, path, { photo, version }) };
}

/** Declines the edit, or with no `state` makes it a photo of its own. */
export async function keepEdit(
  context: PhoneContext,
  { path, reason }: UploadAction,
  { version }: Copy,
  state: UnapprovedState | undefined,
): Promise<Done> {
  const { library } = context;
  if (state === 'declined') await library.setDeclined(version.id, true);
  if (state) return { outcome: 'already-there', reason };
  // A current version is asked about all the same: an interrupted job may have separated it already.
  if (!isUnapproved(version) && version.state !== 'current')
    throw stale('The edit has been answered since the review.');
  const photo = await library.separate(version.id);
  return {
    outcome: 'updated',
    reason,
    record: () => recordOriginal(context, path, { photo, version: headOf(photo) }),
  };
}
