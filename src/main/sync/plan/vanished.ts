import { albumsOf, type Copy, isUnapproved } from '../../../shared/photo.ts';
import type { Unworded, Warning } from '../../../shared/plan.ts';
import { type Reason, someOf } from '../../../shared/reasons.ts';
import type { TrashAction } from '../../db/action.ts';
import type { Asset } from '../../db/schema.ts';
import { baseAction } from '../action.ts';
import { albumFor } from '../album-names.ts';
import { contentOf, showsOverMtp } from '../asset.ts';
import { folderOf } from '../paths.ts';
import type { Lookup } from './lookup.ts';
import { findMassMissing } from './mass-missing.ts';

export interface Vanished {
  offers: TrashAction[];
  /** Gone, with nothing to offer. */
  forget: Asset[];
  /** Albums and links with so many files missing that a person must confirm it, with those files. */
  massMissing: Map<string, Asset[]>;
  warnings: Unworded<Warning>[];
}

/** What to do about files that the index knows and a completed listing lacks. */
export function planVanished(lookup: Lookup): Vanished {
  const result: Vanished = { offers: [], forget: [], massMissing: new Map(), warnings: [] };
  const { phone } = lookup.snapshots;
  const absent = [...lookup.displaced].filter(
    (asset) => lookup.isAbsent(asset.path) && (!phone.overMtp || showsOverMtp(lookup.library, asset)),
  );
  if (absent.length === 0) return result;

  const waitingSizes = new Set(
    phone.albums.flatMap(({ files }) => files.filter(({ waiting }) => waiting).map(({ file }) => file.size)),
  );
  const lost: Asset[] = [];
  for (const asset of absent) {
    // Another computer freed it, or this one did and was interrupted.
    if (lookup.freedAt(asset.path, asset.identity)) result.forget.push(asset);
    // Content that is still on the phone can at most leave an album.
    else if (lookup.isPresent(asset.identity)) (offerFor(lookup, [asset]) ? lost : result.forget).push(asset);
    // One that may only have moved keeps its record, so that it is known when it turns up.
    else if (!phone.elsewhere.has(contentOf(asset)) && !waitingSizes.has(asset.size)) lost.push(asset);
  }

  const { deleted, masses } = findMassMissing(lookup, lost, new Set(result.forget));
  for (const { path, assets, missing, before } of masses) {
    result.massMissing.set(path, assets);
    if (!assets.some((asset) => offerFor(lookup, [asset]))) continue;
    const because: Reason = { code: 'many-missing', album: path, missing, of: before };
    result.warnings.push({ kind: 'mass-disappearance', album: path, because });
  }

  const massMissingIdentities = new Set(
    result.massMissing.values().flatMap((assets) => assets.map(({ identity }) => identity)),
  );
  for (const [identity, assets] of Map.groupBy(deleted, (asset) => asset.identity)) {
    const offer = !massMissingIdentities.has(identity) && offerFor(lookup, assets);
    if (offer) result.offers.push(offer);
    else for (const asset of assets) result.forget.push(asset);
  }
  return result;
}

/** What the deletion of these files, all of one identity, may do to the library. */
function offerFor(lookup: Lookup, vanished: Asset[]): TrashAction | undefined {
  const { capabilities, manyAlbums, phone } = lookup.snapshots;
  if (phone.overMtp) return undefined;
  for (const original of vanished) {
    const copy = liveCopyOf(lookup, original);
    if (!copy) continue;
    const offer = (because: Reason): TrashAction => ({
      ...baseAction('trash', original.path, copy.version.size, because),
      photoId: copy.photo.id,
      versionId: copy.version.id,
      vanished,
    });
    const membership = manyAlbums ? membershipAfter(lookup, copy, vanished) : undefined;
    if (membership?.stays) {
      if (membership.leaves.length === 0) continue;

      return { ...offer({ code: 'deleted-from-album', ...someOf(membership.leaves) }), ...membership };
    }
    if (capabilities.trash && !lookup.isOnOtherPhone(copy.photo) && !isNeeded(lookup, copy)) {
      return { ...offer({ code: 'deleted' }), ...membership };
    }
  }
  return undefined;
}

/** Where a photo can be in many albums: those in which it has no file now, and whether others remain. */
function membershipAfter(
  lookup: Lookup,
  { photo }: Copy,
  vanished: Asset[],
): { leaves: string[]; stays: boolean } {
  const emptied = vanished
    .flatMap(({ path }) => lookup.album(folderOf(path))?.album ?? [])
    .map((album) => albumFor(album, photo));
  const albums = albumsOf(photo);
  const leaves = albums.filter((album) => emptied.includes(album) && !lookup.standsIn(album, photo));
  return { leaves, stays: leaves.length < albums.length };
}

/** The library copy that this file's deletion may affect. */
function liveCopyOf(lookup: Lookup, asset: Asset): Copy | undefined {
  if (asset.state !== 'uploaded' || asset.origin !== 'phone') return undefined;
  const copy = lookup.library.best(asset.identity, asset.versionId);
  // An archive's file stands on it, in albums that follow the archive.
  if (copy?.version.archived) return undefined;
  return copy?.version.state !== 'current' || copy.photo.restores > asset.restores ? undefined : copy;
}

function isNeeded(lookup: Lookup, { photo }: Copy): boolean {
  return photo.versions.some(
    ({ sha256, state, pins }) =>
      pins.length > 0 || state === 'conflict' || isUnapproved({ state }) || lookup.references(sha256),
  );
}
