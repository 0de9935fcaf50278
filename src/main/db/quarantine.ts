import { type Db, given, is, prepareUpsert } from '../../common/statements.ts';
import type { PhoneFile } from '../../shared/phone.ts';
import { type Hold, quarantine } from './schema.ts';

export interface QuarantineStore {
  /** Oldest first, those left out included. */
  all(): Hold[];
  /** Takes the place of any hold on the same content on that phone. */
  put(hold: Hold): void;
  move(id: string, file: PhoneFile): void;
  remove(id: string): void;
}

export function quarantineStore(db: Db): QuarantineStore {
  const all = db.select().from(quarantine).orderBy(quarantine.heldAt, quarantine.sha256).prepare();
  const remove = db.delete(quarantine).where(is(quarantine.id, 'id')).prepare();
  const move = db
    .update(quarantine)
    .set({ file: given('file') })
    .where(is(quarantine.id, 'id'))
    .prepare();
  return {
    all: () => all.all(),
    put: prepareUpsert(db, quarantine, [quarantine.phoneId, quarantine.sha256]),
    move: (id, file) => void move.run({ id, file: JSON.stringify(file) }),
    remove: (id) => void remove.run({ id }),
  };
}
