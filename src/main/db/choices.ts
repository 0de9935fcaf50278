import { eq } from 'drizzle-orm';
import { type Db, prepareSelect, prepareUpsert } from '../../common/statements.ts';
import { type Choices, phoneChoices, runs } from './schema.ts';

export interface ChoiceStore {
  of(phoneId: string): Choices;
  set(phoneId: string, changes: Partial<Omit<Choices, 'phoneId'>>): void;
  /** Lists one phone's runs as another's. */
  moveRuns(from: string, to: string): void;
}

const NONE = { givenName: null, albumsUnder: null, noteKey: null, offerAnswered: false, keepFree: null };

export function choiceStore(db: Db): ChoiceStore {
  const one = prepareSelect(db, phoneChoices, ['phoneId']);
  const put = prepareUpsert(db, phoneChoices, [phoneChoices.phoneId]);
  const of = (phoneId: string): Choices => one.get({ phoneId }) ?? { phoneId, ...NONE };
  return {
    of,
    set: (phoneId, changes) => put({ ...of(phoneId), ...changes }),
    moveRuns: (from, to) => void db.update(runs).set({ phoneId: to }).where(eq(runs.phoneId, from)).run(),
  };
}
