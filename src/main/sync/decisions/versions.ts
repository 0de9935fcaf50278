import { misuse } from '../../../shared/errors.ts';
import {
  type Copy,
  type EditAnswer,
  headOf,
  isDeleted,
  isLive,
  isUnapproved,
  type Photo,
  rivalsOf,
} from '../../../shared/photo.ts';
import type { Capabilities } from '../capabilities.ts';
import type { Catalogue } from '../catalogue.ts';
import type { Context } from '../context.ts';
import { readBack } from '../digest.ts';
import { withRetries } from '../failures.ts';

export function findPhoto(catalogue: Catalogue, photoId: string): Photo {
  const photo = catalogue.photo(photoId);
  if (photo) return photo;
  throw misuse(`The library has no photo ${photoId}.`, 'Choose one from the list of photos.');
}

export function inConflict(catalogue: Catalogue): Photo[] {
  return [...new Set(catalogue.inState('conflict').map(({ photo }) => photo))];
}

/**
 * Brings a version out of the trash and confirms its hash. A photo's head returns as that photo; any
 * other version as a photo of its own, so that nothing live is displaced.
 */
export async function revive({ library, sources }: Context, copy: Copy): Promise<Copy> {
  const { photo, version } = copy;
  const bringBack = (): Promise<Photo> =>
    version.id === photo.versionId ? library.promote(version.id, version.id) : library.separate(version.id);
  const live = isDeleted(version) ? await withRetries(sources, bringBack) : undefined;
  const sha256 = await withRetries(sources, () => readBack(library, version));
  return { photo: live ?? photo, version: { ...(live ? headOf(live) : version), sha256 } };
}

export async function revert({ library, follower, sources }: Context, versionId: string): Promise<Photo> {
  const copy = (await follower.refresh()).copy(versionId);
  if (!copy || copy.version.state === 'purged') {
    throw misuse(`The library has no version ${versionId}.`, 'Choose one from a photo’s history.');
  }
  const displaced = copy.photo.versionId;
  const photo = await withRetries(sources, () => library.promote(versionId, displaced));
  if (displaced === versionId || !revertTrashes(library.capabilities)) return photo;
  await withRetries(sources, () => library.retire(displaced, 'replaced'));
  return findPhoto(await follower.refresh(), photo.id);
}

/** A library that can only show a photo's versions side by side would otherwise show it twice. */
export function revertTrashes({ waitingEdits, trash }: Capabilities): boolean {
  return waitingEdits === 'beside' && trash;
}

/** Those that wait come first, and each kind oldest first. */
export function unapprovedEdits(catalogue: Catalogue): Copy[] {
  return [...catalogue.inState('waiting'), ...catalogue.inState('declined')];
}

export async function answerEdit(context: Context, versionId: string, answer: EditAnswer): Promise<Copy> {
  const { library, follower, sources } = context;
  const copy = (await follower.refresh()).copy(versionId);
  if (!copy || !isUnapproved(copy.version)) {
    const cause = copy
      ? `That version of ${copy.photo.name} is ${copy.version.state}, and not an edit that waits or was declined.`
      : `The library has no version ${versionId}.`;
    throw misuse(cause, 'Choose one from the list of edits.');
  }
  await withRetries(sources, async () => {
    if (answer === 'replace') await library.approve(versionId);
    else if (answer === 'keepBoth') await library.separate(versionId);
    else await library.setDeclined(versionId, answer === 'decline');
  });
  return (await follower.refresh()).copy(versionId) ?? copy;
}

export async function settleConflict(context: Context, photoId: string, keep: string): Promise<void> {
  const { library, follower, sources } = context;
  const photo = findPhoto(await follower.refresh(), photoId);
  const conflicting = rivalsOf(photo).map(({ id }) => id);
  const rivals = isLive(photo) ? [photo.versionId, ...conflicting] : conflicting;
  if (conflicting.length === 0) {
    throw misuse(`${photo.name} has no conflict.`, 'It may have been settled elsewhere.');
  }
  if (keep === 'both') {
    for (const id of conflicting) await withRetries(sources, () => library.separate(id));
    return;
  }
  if (!rivals.includes(keep)) {
    const advice = `Choose ${rivals.join(', ')} or both.`;
    throw misuse(`${keep} is not one of the rival versions of ${photo.name}.`, advice);
  }
  // Promoting rereads the winner, so no rival is given up for a damaged file.
  await withRetries(sources, () => library.promote(keep, photo.versionId));
  for (const id of rivals) if (id !== keep) await withRetries(sources, () => library.retire(id, 'replaced'));
}
