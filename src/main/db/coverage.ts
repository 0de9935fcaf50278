import { and, eq, gt, notExists } from 'drizzle-orm';
import { type Db, is, prepareDelete, prepareSelect, prepareUpsert } from '../../common/statements.ts';
import type { Exclusion } from '../../shared/coverage.ts';
import { cards, exclusions, hashes, pins } from './schema.ts';

/** What a look at a whole phone is measured against. */
export interface CoverageStore {
  /** By path. */
  exclusions(phoneId: string): Exclusion[];
  exclude(exclusion: Exclusion): void;
  include(phoneId: string, path: string): boolean;
  cards(phoneId: string): string[];
  putCard(card: typeof cards.$inferSelect): void;
  /** A phone's pins whose previews the hash cache does not have at their paths. Empty pins have none to look for. */
  unseenPins(libraryId: string, phoneId: string): { versionId: string; previewSha256: string }[];
}

export function coverageStore(db: Db): CoverageStore {
  const all = prepareSelect(db, exclusions, ['phoneId'], exclusions.path);
  const remove = prepareDelete(db, exclusions, ['phoneId', 'path']);
  const seen = prepareSelect(db, cards, ['phoneId']);
  const atPin = and(
    eq(hashes.phoneId, pins.phoneId),
    eq(hashes.path, pins.path),
    eq(hashes.sha256, pins.previewSha256),
  );
  const unseen = db
    .select({ versionId: pins.versionId, previewSha256: pins.previewSha256 })
    .from(pins)
    .where(
      and(
        is(pins.libraryId, 'libraryId'),
        is(pins.phoneId, 'phoneId'),
        gt(pins.previewSize, 0),
        notExists(db.select({ path: hashes.path }).from(hashes).where(atPin)),
      ),
    )
    .prepare();
  return {
    unseenPins: (libraryId, phoneId) => unseen.all({ libraryId, phoneId }),
    exclusions: (phoneId) => all.all({ phoneId }),
    exclude: prepareUpsert(db, exclusions, [exclusions.phoneId, exclusions.path]),
    include: (phoneId, path) => remove({ phoneId, path }),
    cards: (phoneId) => seen.all({ phoneId }).map(({ path }) => path),
    putCard: prepareUpsert(db, cards, [cards.phoneId, cards.path]),
  };
}
