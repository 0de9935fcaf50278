import { and } from 'drizzle-orm';
import { type Db, is, prepareUpsert } from '../../common/statements.ts';
import { type Sniff, sniffs } from './schema.ts';

export interface SniffStore {
  /** By path. */
  of(phoneId: string): Map<string, Sniff>;
  put(sniff: Sniff): void;
  remove(phoneId: string, path: string): void;
}

export function sniffStore(db: Db): SniffStore {
  const ofPhone = is(sniffs.phoneId, 'phoneId');
  const all = db.select().from(sniffs).where(ofPhone).prepare();
  const remove = db
    .delete(sniffs)
    .where(and(ofPhone, is(sniffs.path, 'path')))
    .prepare();
  return {
    of: (phoneId) => new Map(all.all({ phoneId }).map((row) => [row.path, row])),
    put: prepareUpsert(db, sniffs, [sniffs.phoneId, sniffs.path]),
    remove: (phoneId, path) => void remove.run({ phoneId, path }),
  };
}
