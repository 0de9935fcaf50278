import { and } from 'drizzle-orm';
import { type Db, is, prepareUpsert } from '../../common/statements.ts';
import type { Exclusion } from '../../shared/coverage.ts';
import { cards, exclusions } from './schema.ts';

/** What a look at a whole phone is measured against. */
export interface CoverageStore {
  /** By path. */
  exclusions(phoneId: string): Exclusion[];
  exclude(exclusion: Exclusion): void;
  include(phoneId: string, path: string): boolean;
  cards(phoneId: string): string[];
  putCard(card: typeof cards.$inferSelect): void;
}

export function coverageStore(db: Db): CoverageStore {
  const ofPhone = is(exclusions.phoneId, 'phoneId');
  const all = db.select().from(exclusions).where(ofPhone).orderBy(exclusions.path).prepare();
  const remove = db
    .delete(exclusions)
    .where(and(ofPhone, is(exclusions.path, 'path')))
    .prepare();
  const seen = db.select().from(cards).where(is(cards.phoneId, 'phoneId')).prepare();
  return {
    exclusions: (phoneId) => all.all({ phoneId }),
    exclude: prepareUpsert(db, exclusions, [exclusions.phoneId, exclusions.path]),
    include: (phoneId, path) => remove.run({ phoneId, path }).changes > 0,
    cards: (phoneId) => seen.all({ phoneId }).map(({ path }) => path),
    putCard: prepareUpsert(db, cards, [cards.phoneId, cards.path]),
  };
}
