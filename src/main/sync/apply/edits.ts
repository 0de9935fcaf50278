// Answers to an edit that the library has already.

import { type Copy, headOf, isLive, isUnapproved, type UnapprovedState } from '../../../shared/photo.ts';
import type { Reason } from '../../../shared/reasons.ts';
import type { Outcome } from '../../../shared/run.ts';
import type { ReplaceAction, UploadAction } from '../../db/action.ts';
import { isSafe } from '../catalogue.ts';
import type { PhoneContext } from '../context.ts';
import { stale } from '../failures.ts';
import type { Done } from './job.ts';
import { recordOriginal } from './originals.ts';

/** Stale unless the phone's file and the library's copy are still the edit that was reviewed. */
export async function storedEdit(
  { phone, follower }: PhoneContext,
  { path, sha256 }: ReplaceAction | UploadAction,
  versionId: string,
): Promise<Copy> {
  if ((await phone.hash([path])).get(path) !== sha256) throw stale('file-changed');
  const copy = follower.catalogue.copy(versionId);
  if (!copy || !isSafe(copy)) throw stale('edit-lost');
  return copy;
}

/** The version that was edited. Stale if its photo has been deleted. */
export function liveBase({ follower }: PhoneContext, versionId: string): Copy {
  const base = follower.catalogue.copy(versionId);
  if (!base || !isLive(base.photo)) throw stale('photo-deleted');
  return base;
}

export async function approveEdit(
  context: PhoneContext,
  path: string,
  versionId: string,
  outcome: Outcome,
): Promise<Done> {
  const photo = await context.library.approve(versionId);
  const version = photo.versions.find(({ id }) => id === versionId);
  if (!version) throw stale('edit-changed');
  const other = version.state === 'current' ? 'edit-current' : 'edit-in-history';
  const reason: Reason = { code: version.state === 'conflict' ? 'edit-in-conflict' : other };
  return { outcome, reason, record: () => recordOriginal(context, path, { photo, version }) };
}

/** Declines the edit, or with no `state` makes it a photo of its own. */
export async function keepEdit(
  context: PhoneContext,
  { path, because: reason }: UploadAction,
  { version }: Copy,
  state: UnapprovedState | undefined,
): Promise<Done> {
  const { library } = context;
  if (state === 'declined') await library.setDeclined(version.id, true);
  if (state) return { outcome: 'already-there', reason };
  // A current version is asked about all the same: an interrupted job may have separated it already.
  if (!isUnapproved(version) && version.state !== 'current') throw stale('edit-answered');
  const photo = await library.separate(version.id);
  return {
    outcome: 'updated',
    reason,
    record: () => recordOriginal(context, path, { photo, version: headOf(photo) }),
  };
}
