import { and, sql } from 'drizzle-orm';
import { type CachedHash, hashes } from './schema.ts';
import { type Db, is, isAmong, prepareUpsert } from './statements.ts';

export interface HashStore {
  /** By path, leaving unread those whose path is `spared`. */
  of(phoneId: string, spared?: (path: string) => boolean): Map<string, CachedHash>;
  put(hash: CachedHash): void;
  remove(phoneId: string, path: string): void;
}

export function hashStore(db: Db): HashStore {
  const ofPhone = is(hashes.phoneId, 'phoneId');
  const paths = db
    .select({ list: sql<string>`json_group_array(${hashes.path})` })
    .from(hashes)
    .where(ofPhone)
    .prepare();
  const some = db
    .select()
    .from(hashes)
    .where(and(ofPhone, isAmong(hashes.path, 'paths')))
    .prepare();
  const remove = db
    .delete(hashes)
    .where(and(ofPhone, is(hashes.path, 'path')))
    .prepare();
  return {
    of(phoneId, spared = () => false) {
      const all: string[] = JSON.parse(paths.get({ phoneId })?.list ?? '[]');
      const wanted = JSON.stringify(all.filter((path) => !spared(path)));
      return new Map(some.all({ phoneId, paths: wanted }).map((hash) => [hash.path, hash]));
    },
    put: prepareUpsert(db, hashes, [hashes.phoneId, hashes.path]),
    remove: (phoneId, path) => void remove.run({ phoneId, path }),
  };
}
