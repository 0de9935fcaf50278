import type { Album } from '../../../shared/phone.ts';
import type { Asset, UnchangedFile } from '../../db/schema.ts';
import { isSafe } from '../catalogue.ts';
import { isRetagged } from '../marking.ts';
import type { IndexUpdates } from './index-updates.ts';
import { contentsOf, type Lookup } from './lookup.ts';
import type { Fingerprint } from './snapshot.ts';
import type { Classified } from './status.ts';

/** Whether the plan has nothing to do with an album's originals, or with its previews, once they have settled. */
export type Ignores = (album: Album, isPreview: boolean) => boolean;

/** A file that the next plan may pass over, with the records that this rests on. */
export interface Settled {
  row: UnchangedFile;
  asset: Asset;
  fingerprint: Fingerprint;
}

/**
 * The backed-up files of which a whole sync plan says nothing. Files of one identity can decide each other's
 * verdicts, so they settle only together.
 */
export function findSettled(
  lookup: Lookup,
  classified: Classified[],
  draft: { actions: { path: string }[]; left: { path: string }[]; indexUpdates: IndexUpdates | null },
): Settled[] {
  const { actions, left, indexUpdates } = draft;
  if (!indexUpdates || lookup.snapshots.index.assets.length === 0) return [];
  const mentioned = new Set([actions, left, indexUpdates.update].flat().map(({ path }) => path));
  const settled = new Map<string, Settled>();
  const unsettled = new Set<string>();
  for (const item of classified) {
    const found = mentioned.has(item.file.path) ? undefined : asSettled(lookup, item);
    if (found) settled.set(item.file.path, found);
    else for (const content of contentsOf(item)) unsettled.add(content);
  }
  for (const { path, identity } of lookup.snapshots.index.assets) {
    if (!settled.has(path)) unsettled.add(identity);
  }
  return [...settled.values().filter(({ row }) => !unsettled.has(row.identity))];
}

/** Only with a status that the row alone gives back, since the diff shows that in its place. */
function asSettled(lookup: Lookup, { file, fingerprint, status }: Classified): Settled | undefined {
  const { copy, difference, state, note, hold } = status;
  const asset = lookup.assetAt(file.path);
  if (!asset || !fingerprint || fingerprint.comparison || difference !== 'both' || note || hold)
    return undefined;
  if (copy?.version.state !== 'current' || !isSafe(copy)) return undefined;
  const [{ sha256, marking }, identity] = [fingerprint, copy.version.sha256];
  const isPlain = sha256 === identity ? state === 'uploaded' && !marking : state === 'preview';
  if (!isPlain || isRetagged(marking) || asset.identity !== identity) return undefined;
  const ids = { phoneId: lookup.phoneId, photoId: copy.photo.id, versionId: copy.version.id };
  return { row: { ...file, ...ids, sha256, identity }, asset, fingerprint };
}
