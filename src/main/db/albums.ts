import { and, desc } from 'drizzle-orm';
import { type Db, is, prepareUpsert } from '../../common/statements.ts';
import type { Album } from '../../shared/phone.ts';
import { albums, type KnownPhone, phones } from './schema.ts';

export interface AlbumStore {
  /** Most recently seen first. */
  phones(): KnownPhone[];
  putPhone(phone: KnownPhone): void;
  of(phoneId: string): Album[];
  put(album: Album): void;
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
    phones: () => db.select().from(phones).orderBy(desc(phones.lastSeenAt)).all(),
    putPhone: prepareUpsert(db, phones, [phones.id]),
    of: (phoneId) => select.all({ phoneId }),
    put: prepareUpsert(db, albums, [albums.phoneId, albums.path]),
    remove: (phoneId, path) => remove.run({ phoneId, path }).changes > 0,
  };
}
