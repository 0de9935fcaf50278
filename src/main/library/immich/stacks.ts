// The timeline shows a stack as its primary asset, and none of it while that one is in the trash.

import { isUnapproved } from '../../../shared/photo.ts';
import type { PhotoRecord } from '../../../store/core/records.ts';
import { versionOf } from '../../../store/core/workspace.ts';
import type { Asset } from './answers.ts';
import { mayStack } from './check.ts';
import { needsPermission } from './refusals.ts';
import type { Session } from './session.ts';

type Stack = NonNullable<Asset['stack']>;

function liveHeadOf(photo: PhotoRecord): string | undefined {
  return versionOf(photo, photo.versionId).state === 'current' ? photo.versionId : undefined;
}

/** The assets that belong in the photo's own stack: its head, then its history and its unapproved edits. */
export function stackOf(photo: PhotoRecord): string[] {
  const under = photo.versions.filter((version) => version.state === 'previous' || isUnapproved(version));
  return liveHeadOf(photo) && under.length > 0 ? [photo.versionId, ...under.map(({ id }) => id)] : [];
}

/**
 * Works out how the stacks of a photo's `assets` must change, and returns the step that changes them. Take it
 * before trashing. Rejects if a person's stack would lose its primary, and the key may not give it another.
 */
export async function planStacks(
  session: Session,
  before: PhotoRecord,
  after: PhotoRecord,
  assets: Asset[],
): Promise<() => Promise<void>> {
  const { api, may } = session;
  const [own, merges, loose] = [[] as string[], [] as string[][], new Set<string>()];
  for (const members of Map.groupBy(assets, ({ stack }) => stack?.id).values()) {
    const stack = members[0]?.stack;
    if (stack && holdsOtherPhotos(stack, members)) {
      merges.push(await mergeFor(session, stack, members, before, after));
      continue;
    }
    if (stack) own.push(stack.id);
    // Immich would not report a stack of archived assets.
    for (const { id, visibility } of members) if (visibility === 'timeline') loose.add(id);
  }
  const stacked = stackOf(after).filter((id) => loose.has(id));
  return async () => {
    if (mayStack(may) && stackOf(after).join() !== stackOf(before).join()) {
      for (const id of own) await api.unstack(id);
      if (stacked.length > 1 && stacked[0] === after.versionId) await api.stack(stacked);
    }
    for (const ids of merges) if (ids.length > 0) await api.stack(ids);
  };
}

/** Immich counts the primary asset wherever it is, and the others only in the timeline. */
function holdsOtherPhotos({ primaryAssetId, assetCount }: Stack, members: Asset[]): boolean {
  const counted = members.filter(
    ({ id, isTrashed, visibility }) => id === primaryAssetId || (!isTrashed && visibility === 'timeline'),
  );
  return assetCount > counted.length;
}

/** The assets to stack anew, so that the photo keeps its place in a person's stack, or hands it on. */
async function mergeFor(
  { api, may }: Session,
  { id, primaryAssetId: primary }: Stack,
  members: Asset[],
  before: PhotoRecord,
  after: PhotoRecord,
): Promise<string[]> {
  const head = liveHeadOf(after);
  const isMember = (assetId: string | undefined): boolean => members.some((asset) => asset.id === assetId);
  if (head === liveHeadOf(before) || head === primary) return [];
  if (!isMember(primary)) return head && !isMember(head) && may('stack.create') ? [primary, head] : [];
  if (!may('stack.create') || (!head && !may('stack.read'))) {
    throw needsPermission(
      `${before.name} heads a stack in Immich, and the rest of the stack would leave the timeline with it.`,
      may('stack.create') ? 'stack.read' : head ? 'stack.create' : 'stack.create and stack.read',
      'make another photo the stack’s primary in Immich',
    );
  }
  const next =
    head ?? (await api.assetsInStack(id)).find((asset) => !isMember(asset.id) && !asset.isTrashed)?.id;
  return next ? [next, primary] : [];
}
