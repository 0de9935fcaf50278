import { eq } from 'drizzle-orm';
import type { Photo } from '../../shared/photo.ts';
import { cursors, locations, photos } from './schema.ts';
import { type Db, is, prepareUpsert } from './statements.ts';

export interface Followed {
  photos: Photo[];
  cursor: string | null;
}

export interface LibraryStore {
  idAt(location: string): string | null;
  putLocation(location: string, libraryId: string): void;
  followed(libraryId: string): Followed;
  /** Saves changed photos with the cursor that follows them; with `reset`, in place of all others. */
  follow(libraryId: string, changed: Photo[], cursor: string, reset: boolean): void;
}

export function libraryStore(db: Db): LibraryStore {
  const ofLibrary = is(photos.libraryId, 'libraryId');
  const allPhotos = db.select({ photo: photos.photo }).from(photos).where(ofLibrary).prepare();
  const removePhotos = db.delete(photos).where(ofLibrary).prepare();
  const cursorOf = db.select().from(cursors).where(is(cursors.libraryId, 'libraryId')).prepare();
  const putLocation = prepareUpsert(db, locations, [locations.location]);
  const putCursor = prepareUpsert(db, cursors, [cursors.libraryId]);
  const putPhoto = prepareUpsert(db, photos, [photos.libraryId, photos.id]);

  return {
    idAt: (location) =>
      db.select().from(locations).where(eq(locations.location, location)).get()?.libraryId ?? null,
    putLocation: (location, libraryId) => void putLocation({ location, libraryId }),
    followed: (libraryId) =>
      db.transaction(() => ({
        photos: allPhotos.all({ libraryId }).map((row) => row.photo),
        cursor: cursorOf.get({ libraryId })?.cursor ?? null,
      })),
    follow: (libraryId, changed, cursor, reset) =>
      db.transaction(() => {
        if (reset) removePhotos.run({ libraryId });
        for (const photo of changed) putPhoto({ libraryId, id: photo.id, photo });
        putCursor({ libraryId, cursor });
      }),
  };
}
