import type { Copy } from '../../../shared/photo.ts';
import type { Warning } from '../../../shared/plan.ts';
import type { Asset } from '../../db/schema.ts';
import { describe, type TrashAction } from '../action.ts';
import { contentOf } from '../asset.ts';
import { folderOf } from '../paths.ts';
import { counted } from '../wording.ts';
import type { Scene } from './scene.ts';

export interface Vanished {
  offers: TrashAction[];
  /** Gone, with nothing to offer. */
  forget: Asset[];
  /** Albums that have lost too much for their listing to be believed. */
  doubted: Set<string>;
  warnings: Warning[];
}

const MASS_COUNT = 20;
const MASS_SHARE = 1 / 4;

/** What to do about files that the index knows and a completed listing lacks. */
export function planVanished(scene: Scene): Vanished {
  const result: Vanished = { offers: [], forget: [], doubted: new Set(), warnings: [] };
  const { phone, index } = scene.snapshots;
  const absent = [...scene.displaced].filter((asset) => scene.isAbsent(asset.path));
  if (absent.length === 0) return result;

  const waitingSizes = new Set(
    phone.albums.flatMap(({ files }) => files.filter(({ waiting }) => waiting).map(({ file }) => file.size)),
  );
  const lost: Asset[] = [];
  for (const asset of absent) {
    if (scene.isPresent(asset.identity)) result.forget.push(asset);
    // One that may only have moved keeps its record, so that it is known when it turns up.
    else if (!phone.elsewhere.has(contentOf(asset)) && !waitingSizes.has(asset.size)) lost.push(asset);
  }

  const known = Map.groupBy(index.assets, (asset) => folderOf(asset.path));
  const believed: Asset[][] = [];
  for (const [album, assets] of Map.groupBy(lost, (asset) => folderOf(asset.path))) {
    const [missing, before] = [unconfirmed(assets), unconfirmed(known.get(album) ?? [])];
    const mass =
      missing > 0 && (missing === before || (missing > MASS_COUNT && missing > before * MASS_SHARE));
    if (!mass) believed.push(assets);
    else result.doubted.add(album);
    if (mass && assets.some((asset) => trashable(scene, asset))) {
      const message = `${album} has lost ${missing} of its ${counted(before, 'file')}. Nothing is offered for the trash until you confirm that they were deleted on purpose.`;
      result.warnings.push({ kind: 'mass-disappearance', album, message });
    }
  }

  const doubtedIdentities = new Set(
    lost.filter((asset) => result.doubted.has(folderOf(asset.path))).map((asset) => asset.identity),
  );
  for (const [identity, assets] of Map.groupBy(believed.flat(), (asset) => asset.identity)) {
    const original = assets.find((asset) => trashable(scene, asset));
    const copy = original && !doubtedIdentities.has(identity) && trashable(scene, original);
    if (original && copy) result.offers.push(offer(original, copy, assets));
    else for (const asset of assets) result.forget.push(asset);
  }
  return result;
}

function unconfirmed(assets: Asset[]): number {
  return assets.filter((asset) => !asset.missingConfirmed).length;
}

/** The copy that a vanished file's deletion may send to the trash. */
function trashable(scene: Scene, asset: Asset): Copy | undefined {
  if (asset.state !== 'uploaded' || asset.origin !== 'phone') return undefined;
  const copy = scene.library.best(asset.identity, asset.versionId);
  if (copy?.version.state !== 'current' || copy.photo.restores > asset.restores) return undefined;
  const needed = copy.photo.versions.some(
    ({ sha256, state, pins }) =>
      pins.length > 0 ||
      state === 'conflict' ||
      scene.standsOn(sha256) ||
      scene.snapshots.index.onOtherPhones.has(sha256),
  );
  return needed ? undefined : copy;
}

function offer(original: Asset, { photo, version }: Copy, vanished: Asset[]): TrashAction {
  const reason = 'Deleted on the phone. The library’s copy can go to the trash too.';
  const planned = describe('trash', original.path, version.size, reason);
  return { ...planned, photoId: photo.id, versionId: version.id, vanished };
}
