import { z } from 'zod';
import type { Photo } from '../photo.ts';
import type { Tally } from './call.ts';
import { call, id, nothing, type Page, paging, ranges } from './call.ts';
import type { TaskResult } from './library.ts';

const query = z.object({
  /** Words that must all fit: a part of the name, a year, a month's name, or `2024-05` or `2024-05-17`. */
  search: z.string().max(200),
  kind: z.enum(['all', 'photo', 'video', 'damaged']),
  album: z.string().max(8192).optional(),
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
]);

export type ChosenPhotos = z.infer<typeof chosenPhotos>;

const [count, text] = [z.number(), z.string()];
const time = z.number().nullable();
const tally = z.object({ count, size: count });

const photoRow = z.object({ photoId: text, picture: text, name: text, takenAt: text, damaged: z.boolean() });

export type PhotoRow = z.infer<typeof photoRow>;

export interface LibraryAlbum extends Tally {
  name: string;
  /** When its oldest photo was taken. */
  since: string;
  newest: PhotoRow;
}

/** A phone's file, as it was when the phone was last synced. */
export interface PhoneCopy {
  phoneName: string;
  path: string;
  size: number;
  holds: 'original' | 'preview' | 'other-version';
}

export interface PhotoDetails {
  photo: Photo;
  copies: PhoneCopy[];
  /** Whether it is a file on this computer. */
  inFolder: boolean;
}

/** Where a phone's linked albums stand: its files as last seen, against the library as it is now. */
const phoneSafety = z.object({
  phoneId: text,
  /** When its linked albums were last compared in the window. Null if never: then new files are unknown. */
  checkedAt: time,
  syncedAt: time,
  phoneOnly: tally,
  /** Originals on the phone that the library holds too. */
  both: tally,
  /** Photos of the linked library albums whose originals are on no phone. */
  libraryOnly: tally,
  /** Previews on the phone whose originals are in the library. */
  previews: count,
  /** Previews whose originals are trashed, damaged or gone. */
  orphaned: count,
  /** An estimate, with every keep rule set aside. */
  freeable: count,
  /** Files in albums that are not linked, and so were never compared. */
  unlinked: tally.extend({ albums: count }),
  /** Linked albums that could not be read or seem to have vanished, or were linked since. */
  unchecked: z.array(text),
  /** What awaits a decision. */
  replacements: count,
  deletions: count,
  held: count,
});

const librarySafety = tally.extend({
  verifiedAt: time,
  damaged: count,
  conflicts: count,
  newest: z.array(photoRow),
});

/** A schema, because the home keeps the latest one in a file. */
export const safetySchema = z.object({ phones: z.array(phoneSafety), library: librarySafety });

export type PhoneSafety = z.infer<typeof phoneSafety>;
export type LibrarySafety = z.infer<typeof librarySafety>;
export type Safety = z.infer<typeof safetySchema>;

export interface Exported extends TaskResult {
  dir: string;
}

export const photoCalls = {
  'safety.overview': call(nothing).returns<Safety>(),
  /** This library's overview from the last launch, until there is a new one. It does not wait for the library. */
  'safety.last': call(nothing).returns<Safety | null>(),
  'photos.timeline': call(query).returns<Timeline>(),
  'photos.page': call(z.object({ listKey: id, ...paging })).returns<Page<PhotoRow>>(),
  /** By name. */
  'photos.albums': call(z.object(paging)).returns<Page<LibraryAlbum>>(),
  'photos.details': call(id).returns<PhotoDetails>(),
  'photos.show': call(id).returns<void>(),
  /** Asks for a folder. Resolves once the export has ended, or with null if the person cancels. */
  'photos.export': call(chosenPhotos).returns<Exported | null>(),
};
