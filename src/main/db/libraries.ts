import { eq } from 'drizzle-orm';
import { type Db, prepareSelect, prepareUpsert } from '../../common/statements.ts';
import type { AlbumChange } from '../../shared/library.ts';
import type { Photo } from '../../shared/photo.ts';
import type { AlbumStore } from './albums.ts';
import { photoStore, type SavedPhotos } from './photos.ts';
import { cursors, locations } from './schema.ts';

export interface Followed {
  photos: SavedPhotos;
  cursor: string;
  albumChanges: AlbumChange[];
}

export interface LibraryStore {
  idAt(location: string): string | null;
  locations(): { location: string; libraryId: string }[];
  putLocation(location: string, libraryId: string): void;
  /** Undefined for a library whose feed has never been saved. */
  followed(libraryId: string): Followed | undefined;
  /**
   * Saves changed photos with the cursor that follows them; with `reset`, in place of all others. Links follow
   * each renamed album once, in the same transaction.
   */
  follow(
    libraryId: string,
    changed: Iterable<Photo>,
    cursor: string,
    reset: boolean,
    albumChanges?: AlbumChange[],
  ): void;
}

export function libraryStore(db: Db, links: Pick<AlbumStore, 'followRename'>): LibraryStore {
  const photos = photoStore(db);
  const cursorOf = prepareSelect(db, cursors, ['libraryId']);
  const putLocation = prepareUpsert(db, locations, [locations.location]);
  const putCursor = prepareUpsert(db, cursors, [cursors.libraryId]);

  return {
    idAt: (location) =>
      db.select().from(locations).where(eq(locations.location, location)).get()?.libraryId ?? null,
    locations: () => db.select().from(locations).orderBy(locations.location).all(),
    putLocation: (location, libraryId) => putLocation({ location, libraryId }),
    followed(libraryId) {
      const saved = cursorOf.get({ libraryId });
      return (
        saved && {
          photos: photos.of(libraryId),
          cursor: saved.cursor,
          albumChanges: saved.albumChanges ?? [],
        }
      );
    },
    follow: (libraryId, changed, cursor, reset, albumChanges = []) =>
      db.transaction(
        () => {
          if (reset) photos.clear(libraryId);
          for (const photo of changed) photos.put(libraryId, photo);
          const saved = cursorOf.get({ libraryId });
          const known = new Set(saved?.albumChanges?.map(({ id }) => id));
          // The links of a home that has never seen this library were made after all its renames.
          for (const { id, from, to } of saved ? albumChanges : [])
            if (!known.has(id) && from !== null && to !== null) links.followRename({ from, to });
          putCursor({ libraryId, cursor, albumChanges });
        },
        { behavior: 'immediate' },
      ),
  };
}
