import { type Db, prepareSelect, prepareUpsert } from '../../common/statements.ts';
import { readBacks } from './schema.ts';

export interface ReadBackStore {
  at(libraryId: string, versionId: string): number | undefined;
  put(readBack: typeof readBacks.$inferSelect): void;
}

export function readBackStore(db: Db): ReadBackStore {
  const one = prepareSelect(db, readBacks, ['libraryId', 'versionId']);
  return {
    at: (libraryId, versionId) => one.get({ libraryId, versionId })?.at,
    put: prepareUpsert(db, readBacks, [readBacks.libraryId, readBacks.versionId]),
  };
}
