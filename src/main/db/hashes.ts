import { and } from 'drizzle-orm';
import { type CachedHash, hashes } from './schema.ts';
import { type Db, is, prepareUpsert } from './statements.ts';

export interface HashStore {
  /** By path. */
  of(phoneId: string): Map<string, CachedHash>;
  put(hash: CachedHash): void;
  remove(phoneId: string, path: string): void;
}

export function hashStore(db: Db): HashStore {
  const ofPhone = is(hashes.phoneId, 'phoneId');
  const all = db.select().from(hashes).where(ofPhone).prepare();
  const remove = db
    .delete(hashes)
    .where(and(ofPhone, is(hashes.path, 'path')))
    .prepare();
  return {
    of: (phoneId) => new Map(all.all({ phoneId }).map((hash) => [hash.path, hash])),
    put: prepareUpsert(db, hashes, [hashes.phoneId, hashes.path]),
    remove: (phoneId, path) => void remove.run({ phoneId, path }),
  };
}
