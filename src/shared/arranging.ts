import { isInAlbum } from './album-path.ts';
import { entriesOf, type Photo, type Place, type Placed, placed } from './photo.ts';

/** What came of adding, moving or taking out photos. */
export interface Arranged {
  album: string;
  changed: number;
  /** Those that were already as asked. */
  unchanged: number;
  failed: (Place & { id: string; reason: string })[];
}

/** An album of the library, counted with its subalbums. A photo counts once, however many of them hold it. */
export interface AlbumNode {
  path: string;
  count: number;
  size: number;
  /** How many albums are directly inside it. */
  subalbums: number;
}

/** A photo's entries in an album and its subalbums. */
export function entriesIn(photo: Placed, album: string): Place[] {
  return entriesOf(photo).filter((entry) => isInAlbum(entry.album, album));
}

/** The photos of an album and its subalbums, each with its entry there first. */
export function photosIn(photos: readonly Photo[], album: string): Photo[] {
  return photos.flatMap((photo) => {
    const [first] = entriesIn(photo, album);
    if (!first) return [];
    return { ...photo, ...(photo.albums ? first : placed([first, ...entriesOf(photo)])) };
  });
}

/** The photo as if these were all its entries. */
export function limitedTo({ alsoIn, albums, ...photo }: Photo, entries: readonly Place[]): Photo {
  return { ...photo, ...placed(entries) };
}
