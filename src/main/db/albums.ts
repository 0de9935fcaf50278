import { and, desc, eq, getTableColumns, sql } from 'drizzle-orm';
import { type Db, is, prepareUpsert } from '../../common/statements.ts';
import type { Link } from '../../shared/phone.ts';
import {
  albums,
  assets,
  cards,
  deletions,
  exclusions,
  hashes,
  type KnownPhone,
  owedUnpins,
  phoneChoices,
  phones,
  quarantine,
  sniffs,
} from './schema.ts';

export interface AlbumStore {
  /** Most recently seen first, by the names that a person has given them. */
  phones(): KnownPhone[];
  putPhone(phone: KnownPhone): void;
  /** With all that is known of its files. Its runs and its journal stay. */
  removePhone(phoneId: string): void;
  of(phoneId: string): Link[];
  put(link: Link): void;
  remove(phoneId: string, path: string): boolean;
}

export function albumStore(db: Db): AlbumStore {
  const ofPhone = is(albums.phoneId, 'phoneId');
  const select = db.select().from(albums).where(ofPhone).orderBy(albums.path).prepare();
  const remove = db
    .delete(albums)
    .where(and(ofPhone, is(albums.path, 'path')))
    .prepare();
  return {
    phones: () =>
      db
        .select({
          ...getTableColumns(phones),
          name: sql<string>`coalesce(${phoneChoices.givenName}, ${phones.name})`,
        })
        .from(phones)
        .leftJoin(phoneChoices, eq(phoneChoices.phoneId, phones.id))
        .orderBy(desc(phones.lastSeenAt))
        .all(),
    putPhone: prepareUpsert(db, phones, [phones.id]),
    removePhone(phoneId) {
      for (const table of [
        albums,
        assets,
        cards,
        deletions,
        exclusions,
        hashes,
        owedUnpins,
        quarantine,
        sniffs,
        phoneChoices,
      ])
        db.delete(table).where(eq(table.phoneId, phoneId)).run();
      db.delete(phones).where(eq(phones.id, phoneId)).run();
    },
    of: (phoneId) => select.all({ phoneId }),
    put: prepareUpsert(db, albums, [albums.phoneId, albums.path]),
    remove: (phoneId, path) => remove.run({ phoneId, path }).changes > 0,
  };
}
