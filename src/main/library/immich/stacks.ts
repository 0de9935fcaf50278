import { isUnapproved } from '../../../shared/photo.ts';
import type { PhotoRecord } from '../../../store/core/records.ts';
import { versionOf } from '../../../store/core/workspace.ts';
import type { Session } from './session.ts';

/** The assets that belong in the photo's stack, its head first. None unless it has an unapproved edit. */
function stackOf(photo: PhotoRecord): string[] {
  const edits = photo.versions.filter(isUnapproved).map(({ id }) => id);
  const isLive = versionOf(photo, photo.versionId).state === 'current';
  return isLive && edits.length > 0 ? [photo.versionId, ...edits] : [];
}

/**
 * Keeps a photo's unapproved edits stacked under its head. Call it before trashing, because a trashed asset
 * hides the rest of its stack. A stack that includes other photos was made by the user, and is left alone.
 */
export async function restack(session: Session, before: PhotoRecord, after: PhotoRecord): Promise<void> {
  const { api } = session;
  const wanted = stackOf(after);
  if (!session.stacks || wanted.join() === stackOf(before).join()) return;
  const ids = new Set([...before.versions, ...after.versions].map(({ id }) => id));
  const assets = (await Promise.all([...ids].map((id) => api.asset(id)))).filter((asset) => asset !== null);
  const loose = new Set<string>();
  for (const members of Map.groupBy(assets, ({ stack }) => stack?.id).values()) {
    const stack = members[0]?.stack;
    // Immich counts the primary asset even in the trash.
    const counted = members.filter(({ id, isTrashed }) => !isTrashed || id === stack?.primaryAssetId);
    if (stack && stack.assetCount > counted.length) continue;
    if (stack) await api.unstack(stack.id);
    for (const { id } of members) loose.add(id);
  }
  const stacked = wanted.filter((id) => loose.has(id));
  if (stacked.length > 1 && stacked[0] === after.versionId) await api.stack(stacked);
}
