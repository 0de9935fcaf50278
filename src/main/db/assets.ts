import { and, ne, sql } from 'drizzle-orm';
import {
  type Db,
  is,
  isAmong,
  prepareDelete,
  prepareSelect,
  prepareUpsert,
  prepareWhere,
} from '../../common/statements.ts';
import { type Asset, assets, deletions, type FormerFile } from './schema.ts';

type Forgotten = Pick<Asset, 'phoneId' | 'path' | 'identity'> &
  Partial<Pick<Asset, 'previewSha256' | 'size'>>;

export interface AssetStore {
  of(phoneId: string): Asset[];
  among(phoneId: string, paths: string[]): Asset[];
  /** Restored originals, and those that gave no preview. */
  keptOrRefused(phoneId: string): Asset[];
  /** The folders that hold any. */
  foldersOf(phoneId: string): string[];
  at(phoneId: string, path: string): Asset | undefined;
  /** On every phone. */
  withIdentity(identity: string): Asset[];
  withIdentities(phoneId: string, identities: string[]): Asset[];
  holdsPreview(phoneId: string, previewSha256: string): boolean;
  identitiesOnOtherPhones(phoneId: string): Set<string>;
  /** Identities that this phone once held. Some it may hold still, under another path. */
  deletionsOf(phoneId: string): Set<string>;
  formerFiles(phoneId: string): FormerFile[];
  put(asset: Asset): void;
  /** Does nothing if the path has since come to hold another identity. */
  forget(asset: Forgotten): void;
}

export function assetStore(db: Db): AssetStore {
  const ofPhone = is(assets.phoneId, 'phoneId');
  const all = prepareSelect(db, assets, ['phoneId'], assets.path);
  const some = prepareWhere(db, assets, and(ofPhone, isAmong(assets.path, 'paths')), assets.path);
  // Trimming every character but the slash leaves the folder, with a slash after it.
  const folders = db
    .selectDistinct({ folder: sql<string>`rtrim(${assets.path}, replace(${assets.path}, '/', ''))` })
    .from(assets)
    .where(ofPhone)
    .prepare();
  const staying = prepareWhere(
    db,
    assets,
    and(ofPhone, sql`(${assets.kept} or ${assets.refusal} <> 'null')`),
  );
  const one = prepareSelect(db, assets, ['phoneId', 'path']);
  const withIdentity = prepareSelect(db, assets, ['identity']);
  const withIdentities = prepareWhere(
    db,
    assets,
    and(ofPhone, isAmong(assets.identity, 'identities')),
    assets.path,
  );
  const withPreview = prepareSelect(db, assets, ['previewSha256']);
  const elsewhere = db
    .select({ identity: assets.identity })
    .from(assets)
    .where(ne(assets.phoneId, sql.placeholder('phoneId')))
    .prepare();
  const deletedIdentities = db
    .select({ identity: deletions.identity })
    .from(deletions)
    .where(is(deletions.phoneId, 'phoneId'))
    .prepare();
  const deleted = prepareSelect(db, deletions, ['phoneId']);
  const remove = prepareDelete(db, assets, ['phoneId', 'path', 'identity']);
  const upsert = prepareUpsert(db, assets, [assets.phoneId, assets.path]);
  const putDeletion = prepareUpsert(db, deletions, [deletions.phoneId, deletions.identity]);
  const recordDeletion = ({ phoneId, identity, path, previewSha256, size }: Forgotten): void =>
    putDeletion({ phoneId, identity, path, previewSize: previewSha256 ? (size ?? null) : null });

  return {
    of: (phoneId) => all.all({ phoneId }),
    among: (phoneId, paths) => some.all({ phoneId, paths: JSON.stringify(paths) }),
    keptOrRefused: (phoneId) => staying.all({ phoneId }),
    foldersOf: (phoneId) => folders.all({ phoneId }).map(({ folder }) => folder.slice(0, -1) || '.'),
    at: (phoneId, path) => one.get({ phoneId, path }),
    withIdentity: (identity) => withIdentity.all({ identity }),
    withIdentities: (phoneId, identities) =>
      withIdentities.all({ phoneId, identities: JSON.stringify(identities) }),
    holdsPreview: (phoneId, previewSha256) =>
      withPreview.all({ previewSha256 }).some((holder) => holder.phoneId === phoneId),
    identitiesOnOtherPhones: (phoneId) => new Set(elsewhere.all({ phoneId }).map((row) => row.identity)),
    deletionsOf: (phoneId) => new Set(deletedIdentities.all({ phoneId }).map((row) => row.identity)),
    formerFiles: (phoneId) => deleted.all({ phoneId }),
    put(asset) {
      const before = one.get(asset);
      if (before && before.identity !== asset.identity) recordDeletion(before);
      upsert(asset);
    },
    forget(asset) {
      recordDeletion(asset);
      remove(asset);
    },
  };
}
