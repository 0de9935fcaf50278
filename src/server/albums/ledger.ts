import { extname } from 'node:path';
import { and, between, eq, sql } from 'drizzle-orm';
import type { BetterSQLite3Database } from 'drizzle-orm/better-sqlite3';
import { is, prepareUpsert } from '../../main/db/statements.ts';
import { progress, retries, shown } from './schema.ts';

export type Shown = typeof shown.$inferSelect;

/** What was put under `Albums/`, so that nothing else there is ever touched. */
export interface Ledger {
  cursor(): string | null;
  setCursor(cursor: string): void;
  shown(photoId: string): Shown | undefined;
  isClaimed(path: string): boolean;
  /** A photo of the same name that was given a number because this file had the name. */
  heirOf(file: Shown): Shown | undefined;
  add(file: Shown): void;
  remove(photoId: string): void;
  retryLater(photoId: string): void;
  takeRetries(): string[];
}

export function ledgerOn(db: BetterSQLite3Database): Ledger {
  const isPhoto = is(shown.photoId, 'photoId');
  const cursor = db.select().from(progress).prepare();
  const setCursor = prepareUpsert(db, progress, [progress.id]);
  const byPhoto = db.select().from(shown).where(isPhoto).prepare();
  const numbered = db
    .select()
    .from(shown)
    .where(
      and(
        between(shown.path, sql.placeholder('from'), sql.placeholder('to')),
        is(shown.name, 'name'),
        eq(shown.owned, true),
      ),
    )
    .orderBy(shown.path)
    .prepare();
  const add = prepareUpsert(db, shown, [shown.photoId]);
  const remove = db.delete(shown).where(isPhoto).prepare();
  return {
    cursor: () => cursor.get()?.cursor ?? null,
    setCursor: (value) => void setCursor({ id: 1, cursor: value }),
    shown: (photoId) => byPhoto.get({ photoId }),
    isClaimed: (path) => db.select().from(shown).where(eq(shown.path, path)).get() !== undefined,
    heirOf({ path, name }) {
      const stem = path.slice(0, path.length - extname(path).length);
      return numbered.get({ from: `${stem} (`, to: `${stem} )`, name });
    },
    add: (file) => void add(file),
    remove: (photoId) => void remove.run({ photoId }),
    retryLater: (photoId) => void db.insert(retries).values({ photoId }).onConflictDoNothing().run(),
    takeRetries: () =>
      db
        .delete(retries)
        .returning()
        .all()
        .map(({ photoId }) => photoId),
  };
}
