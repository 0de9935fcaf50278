import { and } from 'drizzle-orm';
import {
  type Db,
  is,
  isAmong,
  prepareDelete,
  prepareSelect,
  prepareUpsert,
  prepareWhere,
} from '../../common/statements.ts';
import type { PhoneInfo } from '../../shared/phone.ts';
import { type CachedHash, hashes } from './schema.ts';

/** What MTP gives is cached apart, since it need not be what the phone holds. */
export function hashKeyOf({ id, kind }: Pick<PhoneInfo, 'id' | 'kind'>): string {
  return kind === 'mtp' ? `mtp:${id}` : id;
}

/** A `phoneId` here is from `hashKeyOf`. */
export interface HashStore {
  /** By path. */
  of(phoneId: string): Map<string, CachedHash>;
  among(phoneId: string, paths: string[]): Map<string, CachedHash>;
  put(hash: CachedHash): void;
  remove(phoneId: string, path: string): void;
}

export function hashStore(db: Db): HashStore {
  const ofPhone = is(hashes.phoneId, 'phoneId');
  const all = prepareSelect(db, hashes, ['phoneId']);
  const some = prepareWhere(db, hashes, and(ofPhone, isAmong(hashes.path, 'paths')));
  const byPath = (rows: CachedHash[]): Map<string, CachedHash> => new Map(rows.map((row) => [row.path, row]));
  const remove = prepareDelete(db, hashes, ['phoneId', 'path']);
  return {
    of: (phoneId) => byPath(all.all({ phoneId })),
    among: (phoneId, paths) => byPath(some.all({ phoneId, paths: JSON.stringify(paths) })),
    put: prepareUpsert(db, hashes, [hashes.phoneId, hashes.path]),
    remove: (phoneId, path) => void remove({ phoneId, path }),
  };
}
