import { tuneHeap } from '../../../common/heap.ts';
import type { Index } from '../../db/index.ts';
import { type Links, linksOf } from '../links.ts';
import type { Phone, WholeListing } from '../phone.ts';
import { FEW_FOLDERS, type ListedAlbum, listAlbums } from './listing.ts';

const LONG_LISTING = 100_000;

/** One look at a whole phone. No file is listed twice. */
export interface Walk {
  /** The albums that were listed one by one. */
  alone: ListedAlbum[];
  /** The rest of the phone. */
  whole: WholeListing;
  /** Whether `whole` holds linked folders. */
  hasAlbums: boolean;
}

/** A walk that began before its plan. It gives that up only once, and only if the index has not been written to since. */
export type HeadStart = () => Promise<Walk> | undefined;

export async function walk(context: { index: Index; phone: Phone }, links: Links): Promise<Walk> {
  const { index, phone } = context;
  if (index.unchanged.count(phone.info.id) > LONG_LISTING) tuneHeap();
  const own = links.albums();
  const alone = own.length > FEW_FOLDERS ? [] : await listAlbums(context, own);
  const largestFirst = alone.toSorted((a, b) => b.files.length - a.files.length);
  const except = new Set(largestFirst.map(({ album }) => album.path));
  const hasAlbums = links.hasSubfolders || alone.length < own.length;
  // An oddly named picture that has left its album may be anywhere.
  const hasOddPictures = index.sniffs
    .of(phone.info.id)
    .values()
    .some(({ isPicture }) => isPicture);
  return { alone, hasAlbums, whole: await phone.listAll({ except, allFiles: hasAlbums || hasOddPictures }) };
}

/**
 * A plan lists the phone after it has recovered from interruptions and followed the library. Either writes to the
 * index if it finds anything, as does a change of links, so with no write an earlier listing is as good.
 */
export function walkAhead(index: Index, phone: Phone): HeadStart | undefined {
  // The plan itself would write.
  if (!index.unchanged.isValid(phone.info.id)) return undefined;
  const writes = index.writes();
  let walking: Promise<Walk> | undefined = walk({ index, phone }, linksOf(index, phone.info));
  // Its failure is the plan's, if the plan takes it.
  walking.catch(() => {});
  return () => {
    const taken = index.writes() === writes ? walking : undefined;
    walking = undefined;
    return taken;
  };
}
