import { albumsOf, type Copy, isUnapproved } from '../../../shared/photo.ts';
import type { Warning } from '../../../shared/plan.ts';
import type { TrashAction } from '../../db/action.ts';
import type { Asset } from '../../db/schema.ts';
import { describe } from '../action.ts';
import { contentOf } from '../asset.ts';
import { folderOf } from '../paths.ts';
import { counted, someOf } from '../wording.ts';
import type { Scene } from './scene.ts';

export interface Vanished {
  offers: TrashAction[];
  /** Gone, with nothing to offer. */
  forget: Asset[];
  /** Albums that have lost too much for their listing to be believed, with what each has lost. */
  doubted: Map<string, Asset[]>;
  warnings: Warning[];
}

const MASS_COUNT = 20;
const MASS_SHARE = 1 / 4;

/** What to do about files that the index knows and a completed listing lacks. */
export function planVanished(scene: Scene): Vanished {
  const result: Vanished = { offers: [], forget: [], doubted: new Map(), warnings: [] };
  const { phone, index } = scene.snapshots;
  const absent = [...scene.displaced].filter((asset) => scene.isAbsent(asset.path));
  if (absent.length === 0) return result;

  const waitingSizes = new Set(
    phone.albums.flatMap(({ files }) => files.filter(({ waiting }) => waiting).map(({ file }) => file.size)),
  );
  const lost: Asset[] = [];
  for (const asset of absent) {
    // Content that is still on the phone can at most leave an album.
    if (scene.isPresent(asset.identity)) (offerFor(scene, [asset]) ? lost : result.forget).push(asset);
    // One that may only have moved keeps its record, so that it is known when it turns up.
    else if (!phone.elsewhere.has(contentOf(asset)) && !waitingSizes.has(asset.size)) lost.push(asset);
  }

  // Counted as the index will be once this plan is applied, or the run would doubt what the review offered.
  const forgotten = new Set(result.forget);
  const known = Map.groupBy(index.assets, (asset) => (forgotten.has(asset) ? null : scene.albumOf(asset)));
  const believed: Asset[][] = [];
  for (const [album, assets] of Map.groupBy(lost, (asset) => folderOf(asset.path))) {
    const steady = scene.album(album)?.files.filter(({ steadyOn }) => steadyOn).length ?? 0;
    const [missing, before] = [unconfirmed(assets), steady + unconfirmed(known.get(album) ?? [])];
    const mass =
      missing > 0 && (missing === before || (missing > MASS_COUNT && missing > before * MASS_SHARE));
    if (!mass) believed.push(assets);
    else result.doubted.set(album, assets);
    if (mass && assets.some((asset) => offerFor(scene, [asset]))) {
      const message = `${album} has lost ${missing} of its ${counted(before, 'file')}. Nothing is offered for the trash until you confirm that they were deleted on purpose.`;
      result.warnings.push({ kind: 'mass-disappearance', album, message });
    }
  }

  const doubtedIdentities = new Set(
    result.doubted.values().flatMap((assets) => assets.map(({ identity }) => identity)),
  );
  for (const [identity, assets] of Map.groupBy(believed.flat(), (asset) => asset.identity)) {
    const offer = !doubtedIdentities.has(identity) && offerFor(scene, assets);
    if (offer) result.offers.push(offer);
    else for (const asset of assets) result.forget.push(asset);
  }
  return result;
}

function unconfirmed(assets: Asset[]): number {
  return assets.filter((asset) => !asset.missingConfirmed).length;
}

/** What the deletion of these files, all of one identity, may do to the library. */
function offerFor(scene: Scene, vanished: Asset[]): TrashAction | undefined {
  const { capabilities, index } = scene.snapshots;
  for (const original of vanished) {
    const copy = liveCopyOf(scene, original);
    if (!copy || copy.photo.versions.some(({ sha256 }) => index.onOtherPhones.has(sha256))) continue;
    const offer = (effect: string): TrashAction => ({
      ...describe('trash', original.path, copy.version.size, `Deleted on the phone. ${effect}`),
      photoId: copy.photo.id,
      versionId: copy.version.id,
      vanished,
    });
    const membership = capabilities.manyAlbums ? membershipAfter(scene, copy, vanished) : undefined;
    if (membership?.stays) {
      if (membership.leaves.length === 0) continue;
      const effect = `The library’s copy can leave ${someOf(membership.leaves)}, and stay in its other albums.`;
      return { ...offer(effect), ...membership };
    }
    if (capabilities.trash && !isNeeded(scene, copy)) {
      return { ...offer('The library’s copy can go to the trash too.'), ...membership };
    }
  }
  return undefined;
}

/** Where a photo can be in many albums: those in which no file stands for it now, and whether others remain. */
function membershipAfter(
  scene: Scene,
  { photo, version }: Copy,
  vanished: Asset[],
): { leaves: string[]; stays: boolean } {
  const emptied = vanished.flatMap(({ path }) => scene.album(folderOf(path))?.album.libraryAlbum ?? []);
  const albums = albumsOf(photo);
  const leaves = albums.filter(
    (album) => emptied.includes(album) && !scene.isPresentIn(album, version.sha256),
  );
  return { leaves, stays: leaves.length < albums.length };
}

/** The copy that a vanished file had a say in. */
function liveCopyOf(scene: Scene, asset: Asset): Copy | undefined {
  if (asset.state !== 'uploaded' || asset.origin !== 'phone') return undefined;
  const copy = scene.library.best(asset.identity, asset.versionId);
  return copy?.version.state !== 'current' || copy.photo.restores > asset.restores ? undefined : copy;
}

function isNeeded(scene: Scene, { photo }: Copy): boolean {
  return photo.versions.some(
    ({ sha256, state, pins }) =>
      pins.length > 0 || state === 'conflict' || isUnapproved({ state }) || scene.standsOn(sha256),
  );
}
