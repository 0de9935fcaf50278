import { z } from 'zod';
import type { AlbumNode, Arranged } from '../arranging.ts';
import { attempt } from '../attempt.ts';
import type { Photo } from '../photo.ts';
import type { Figures, Place, Status } from '../status.ts';
import type { Tally } from './call.ts';
import { call, id, nothing, type Page, paging, ranges } from './call.ts';
import type { TaskResult } from './library.ts';
import { onAlbum } from './phones.ts';

const album = z.string().max(8192);

function isLocale(tag: string): boolean {
  return attempt(() => Intl.getCanonicalLocales(tag)) !== undefined;
}

const query = z.object({
  /** Words that must all fit: a part of a name or an album, or a date. */
  search: z.string().max(200),
  /** In which the page writes dates. */
  locale: z.string().max(100).refine(isLocale, 'It is not a locale.').optional(),
  kind: z.enum(['all', 'photo', 'video', 'damaged']),
  /** With its subalbums. */
  album: album.optional(),
});

export type PhotoQuery = z.infer<typeof query>;

/** The live photos that fit a query, newest first. It never changes: a changed library gives a new `listKey`. */
export interface Timeline extends Tally {
  listKey: string;
  /** `month` is `2024-05`. */
  months: { month: string; count: number }[];
}

/** Photos by their positions in a timeline, or one by its id. */
export const chosenPhotos = z.union([
  z.strictObject({ listKey: id, ranges }),
  z.strictObject({ photoId: id }),
  z.strictObject({ photoIds: z.array(id) }),
]);

export type ChosenPhotos = z.infer<typeof chosenPhotos>;

export interface PhotoRow {
  photoId: string;
  picture: string;
  name: string;
  takenAt: string;
  damaged: boolean;
  /** The other half of a RAW pair or of a Live Photo. */
  companions?: PhotoRow[];
}

export interface LibraryAlbum extends AlbumNode {
  /** When its oldest photo was taken. */
  since: string | null;
  newest: PhotoRow | null;
}

export interface PhotoDetails {
  photo: Photo;
  sidecars: Photo[];
  /** Whether it is a file on this computer. */
  inFolder: boolean;
}

export interface ConvertedVideo {
  /** Null where the file does not say. */
  seconds: number | null;
  /** The MIME type of its pieces, with their codecs. */
  type: string;
}

export interface Exported extends TaskResult {
  dir: string;
}

const arranged = z.object({ album, photos: z.union([chosenPhotos, z.array(z.string())]) });

export const photoCalls = {
  /** Checks again the connected phones, the library and its copies. */
  'safety.status': call(nothing).returns<Status>(),
  /** Has the next status repeat even the checks that are slow. */
  'safety.checkAgain': call(nothing).returns<void>(),
  /** This library's figures from the last launch, until there is a new one. It does not wait for the library. */
  'safety.last': call(nothing).returns<Figures | null>(),
  'photos.timeline': call(query).returns<Timeline>(),
  'photos.page': call(z.object({ listKey: id, ...paging })).returns<Page<PhotoRow>>(),
  /** By name: the outermost albums, or else this album and then those directly inside it. */
  'photos.albums': call(z.object({ album: album.optional(), ...paging })).returns<Page<LibraryAlbum>>(),
  'photos.albumPaths': call(nothing).returns<string[]>(),
  'photos.details': call(id).returns<PhotoDetails>(),
  'photos.places': call(id).returns<Place[]>(),
  'photos.show': call(id).returns<void>(),
  /** Opens its file under `Albums/`, once a save there cannot harm the original. */
  'photos.edit': call(id).returns<void>(),
  /** Asks for a folder. Resolves once the export has ended, or with null if the person cancels. */
  'photos.export': call(chosenPhotos).returns<Exported | null>(),
  /** The same for an album, as folders. */
  'photos.exportAlbum': call(album).returns<Exported | null>(),

  /** Begins to play a video through ffmpeg, and closes any other. */
  'video.open': call(z.object({ id, picture: id })).returns<ConvertedVideo>(),
  /** Its next piece, or null after the last. With `from`, it begins again at that second. */
  'video.read': call(
    z.object({ id, from: z.number().nonnegative().optional() }),
  ).returns<Uint8Array | null>(),
  'video.close': call(id).returns<void>(),

  'arrange.create': call(album).returns<string>(),
  'arrange.rename': call(z.object({ from: album, to: album, merge: z.boolean().optional() })).returns<{
    from: string;
    to: string;
  }>(),
  'arrange.remove': call(album).returns<string>(),
  'arrange.add': call(arranged).returns<Arranged>(),
  'arrange.move': call(arranged.extend({ from: album.optional() })).returns<Arranged>(),
  /** Moves what the link of this folder has sent into the albums that it has now. */
  'arrange.moveSent': call(onAlbum).returns<Arranged>(),
  'arrange.takeOut': call(arranged).returns<Arranged>(),
};
