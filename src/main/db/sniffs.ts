import { type Db, prepareDelete, prepareSelect, prepareUpsert } from '../../common/statements.ts';
import { type Sniff, sniffs } from './schema.ts';

export interface SniffStore {
  /** By path. */
  of(phoneId: string): Map<string, Sniff>;
  put(sniff: Sniff): void;
  remove(phoneId: string, path: string): void;
}

export function sniffStore(db: Db): SniffStore {
  const all = prepareSelect(db, sniffs, ['phoneId']);
  const remove = prepareDelete(db, sniffs, ['phoneId', 'path']);
  return {
    of: (phoneId) => new Map(all.all({ phoneId }).map((row) => [row.path, row])),
    put: prepareUpsert(db, sniffs, [sniffs.phoneId, sniffs.path]),
    remove: (phoneId, path) => void remove({ phoneId, path }),
  };
}
