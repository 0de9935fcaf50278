import { journal, type Swap } from './schema.ts';
import { type Db, is, prepareUpsert } from './statements.ts';

export interface JournalStore {
  of(phoneId: string): Swap[];
  put(swap: Swap): void;
  remove(id: string): void;
}

export function journalStore(db: Db): JournalStore {
  const all = db.select().from(journal).where(is(journal.phoneId, 'phoneId')).prepare();
  const remove = db.delete(journal).where(is(journal.id, 'id')).prepare();
  return {
    of: (phoneId) => all.all({ phoneId }),
    put: prepareUpsert(db, journal, [journal.id]),
    remove: (id) => void remove.run({ id }),
  };
}
