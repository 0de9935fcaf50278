import { and } from 'drizzle-orm';
import { type Db, is, prepareUpsert } from '../../common/statements.ts';
import { journal, type OwedUnpin, owedUnpins, type Swap } from './schema.ts';

export interface JournalStore {
  of(phoneId: string): Swap[];
  put(swap: Swap): void;
  remove(id: string): void;
  owed(phoneId: string): OwedUnpin[];
  owe(unpin: OwedUnpin): void;
  dropOwed(unpin: OwedUnpin): void;
}

export function journalStore(db: Db): JournalStore {
  const all = db.select().from(journal).where(is(journal.phoneId, 'phoneId')).prepare();
  const remove = db.delete(journal).where(is(journal.id, 'id')).prepare();
  const { phoneId, versionId, previewSha256 } = owedUnpins;
  const owed = db.select().from(owedUnpins).where(is(phoneId, 'phoneId')).prepare();
  const dropOwed = db
    .delete(owedUnpins)
    .where(and(is(phoneId, 'phoneId'), is(versionId, 'versionId'), is(previewSha256, 'previewSha256')))
    .prepare();
  return {
    of: (phoneId) => all.all({ phoneId }),
    put: prepareUpsert(db, journal, [journal.id]),
    remove: (id) => void remove.run({ id }),
    owed: (phoneId) => owed.all({ phoneId }),
    owe: prepareUpsert(db, owedUnpins, [phoneId, versionId, previewSha256]),
    dropOwed: (unpin) => void dropOwed.run(unpin),
  };
}
