import { desc, eq, getTableColumns, sql } from 'drizzle-orm';
import { type Db, prepareDelete, prepareSelect, prepareUpsert } from '../../common/statements.ts';
import { renamedAlbum } from '../../shared/album-path.ts';
import { linkAfter } from '../../shared/link-renames.ts';
import type { AlbumRename, Link } from '../../shared/phone.ts';
import { hashKeyOf } from './hashes.ts';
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
  /** Has every phone's links lead to a library album under its new name. */
  followRename(rename: AlbumRename): void;
  remove(phoneId: string, path: string): boolean;
}

function linkFrom({ previews, renames, formerly, ...link }: typeof albums.$inferSelect): Link {
  return {
    ...link,
    ...(previews && { previews }),
    ...(renames && { renames }),
    ...(formerly && { formerly }),
  };
}

export function albumStore(db: Db): AlbumStore {
  const select = prepareSelect(db, albums, ['phoneId'], albums.path);
  const remove = prepareDelete(db, albums, ['phoneId', 'path']);
  const upsert = prepareUpsert(db, albums, [albums.phoneId, albums.path]);
  const put = (link: Link): void =>
    upsert({
      ...link,
      previews: link.previews ?? false,
      renames: link.renames ?? null,
      formerly: link.formerly ?? null,
    });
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
      db.delete(hashes)
        .where(eq(hashes.phoneId, hashKeyOf({ id: phoneId, kind: 'mtp' })))
        .run();
      db.delete(phones).where(eq(phones.id, phoneId)).run();
    },
    of: (phoneId) => select.all({ phoneId }).map(linkFrom),
    put,
    followRename(rename) {
      for (const link of db.select().from(albums).all()) put(linkAfter(linkFrom(link), rename));
      for (const { phoneId, albumsUnder } of db.select().from(phoneChoices).all()) {
        if (!albumsUnder) continue;
        const renamed = { albumsUnder: renamedAlbum(albumsUnder, [rename]) };
        db.update(phoneChoices).set(renamed).where(eq(phoneChoices.phoneId, phoneId)).run();
      }
    },
    remove: (phoneId, path) => remove({ phoneId, path }),
  };
}
