import { type Db, prepareDelete, prepareSelect, prepareUpsert } from '../../common/statements.ts';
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
  const all = prepareSelect(db, journal, ['phoneId']);
  const remove = prepareDelete(db, journal, ['id']);
  const owed = prepareSelect(db, owedUnpins, ['phoneId']);
  const dropOwed = prepareDelete(db, owedUnpins, ['phoneId', 'versionId', 'previewSha256']);
  return {
    of: (phoneId) => all.all({ phoneId }),
    put: prepareUpsert(db, journal, [journal.id]),
    remove: (id) => void remove({ id }),
    owed: (phoneId) => owed.all({ phoneId }),
    owe: prepareUpsert(db, owedUnpins, [owedUnpins.phoneId, owedUnpins.versionId, owedUnpins.previewSha256]),
    dropOwed: (unpin) => void dropOwed(unpin),
  };
}
