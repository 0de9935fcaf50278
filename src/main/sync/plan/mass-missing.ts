import type { Asset } from '../../db/schema.ts';
import { folderOf } from '../paths.ts';
import type { Lookup } from './lookup.ts';

const MASS_COUNT = 20;
const MASS_SHARE = 1 / 4;

/** An album, or a link with its subfolders, that has lost too many files for that to go unquestioned. */
interface Mass {
  path: string;
  assets: Asset[];
  missing: number;
  before: number;
}

/** Splits lost files into those that a person must confirm and the rest. A whole link is judged first. */
export function findMassMissing(
  lookup: Lookup,
  lost: Asset[],
  forgotten: ReadonlySet<Asset>,
): { masses: Mass[]; deleted: Asset[] } {
  const { phone, index } = lookup.snapshots;
  // Counted as the index will be once this plan is applied, so that the run and the review agree.
  const known = Map.groupBy(index.assets, (asset) => (forgotten.has(asset) ? null : lookup.albumOf(asset)));
  const countIn = (folder: string): number =>
    (lookup.album(folder)?.files.filter(({ unchangedVersion }) => unchangedVersion).length ?? 0) +
    unconfirmed(known.get(folder) ?? []);
  const masses: Mass[] = [];
  const isMass = (path: string, assets: Asset[], before: number): boolean => {
    const missing = unconfirmed(assets);
    const mass =
      missing > 0 && (missing === before || (missing > MASS_COUNT && missing > before * MASS_SHARE));
    if (mass) masses.push({ path, assets, missing, before });
    return mass;
  };

  const byRule = Map.groupBy(phone.albums, ({ album }) => album.rule);
  const deleted: Asset[][] = [];
  for (const [rule, inRule] of Map.groupBy(lost, ({ path }) => lookup.album(folderOf(path))?.album.rule)) {
    const total = (): number =>
      (byRule.get(rule) ?? []).reduce((sum, { album }) => sum + countIn(album.path), 0);
    if (rule !== undefined && isMass(rule, inRule, total())) continue;
    for (const [folder, assets] of Map.groupBy(inRule, ({ path }) => folderOf(path))) {
      if (!isMass(folder, assets, countIn(folder))) deleted.push(assets);
    }
  }
  return { masses, deleted: deleted.flat() };
}

function unconfirmed(assets: Asset[]): number {
  return assets.filter((asset) => !asset.missingConfirmed).length;
}
