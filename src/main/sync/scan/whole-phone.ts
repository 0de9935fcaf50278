import { EVERYTHING } from '../../../shared/phone.ts';
import type { PhoneContext } from '../context.ts';
import { knownFolders, type Links } from '../links.ts';
import { folderOf } from '../paths.ts';
import type { WholeListing } from '../phone.ts';
import type { Outside } from '../plan/snapshot.ts';
import { type ListedAlbum, listAlbum, settled, toListedAlbum, toScannedFile } from './listing.ts';
import { outsideOf } from './outside.ts';
import { isOddlyNamed, Sniffer } from './sniffer.ts';
import { Tree } from './tree.ts';
import { type HeadStart, walk } from './walk.ts';

/** Lists every folder that a link covers, and the pictures outside them. */
export async function listWholePhone(
  context: PhoneContext,
  links: Links,
  headStart?: HeadStart,
): Promise<{ albums: ListedAlbum[]; outside: Outside }> {
  const { alone, whole, hasAlbums } = await (headStart?.() ?? walk(context, links));
  const except = new Set(alone.map(({ album }) => album.path));
  const sniffer = new Sniffer(context);
  const odd = await oddPicturesIn(whole, links, sniffer, sniffer.pictureSizes());
  const unreadable = alone.flatMap(({ left }) => left.filter(({ kind }) => kind === 'waiting'));
  const rest = hasAlbums ? await listFromTree(context, links, new Tree(whole, unreadable), except, odd) : [];
  const albums = alone.concat(rest).sort((a, b) => (a.album.path < b.album.path ? -1 : 1));
  return { albums: await settled(context, albums, sniffer), outside: outsideOf(context, whole, albums, odd) };
}

/** The paths of oddly named pictures. Where no link reaches, only files of these sizes are looked at. */
async function oddPicturesIn(
  { files, now }: WholeListing,
  links: Links,
  sniffer: Sniffer,
  sizes: ReadonlySet<number>,
): Promise<Set<string>> {
  const wanted = [...Map.groupBy(files.filter(isOddlyNamed), ({ path }) => folderOf(path))].flatMap(
    ([folder, odd]) => (links.album(folder) ? odd : odd.filter(({ size }) => sizes.has(size))),
  );
  const verdicts = await sniffer.sniff(wanted.map((file) => toScannedFile(file, now)));
  return new Set(verdicts.keys().filter((path) => verdicts.get(path)));
}

/** A subfolder of which nothing could be seen is no album, so nothing in it is absent. The coverage tells of it. */
async function listFromTree(
  { index, phone }: PhoneContext,
  links: Links,
  tree: Tree,
  except: ReadonlySet<string>,
  odd: ReadonlySet<string>,
): Promise<ListedAlbum[]> {
  const named = new Set(links.all.map(({ path }) => path));
  // The top folder says why a phone that is linked as a whole cannot be read.
  const unread = named.has(EVERYTHING) && !tree.isComplete('.') ? ['.'] : [];
  for (const path of unread) named.add(path);
  const albums = links.albums([
    ...tree.folders(),
    ...[...odd].map(folderOf),
    ...knownFolders(index, phone.info.id),
    ...unread,
  ]);
  const listings = albums
    .filter(({ path }) => !except.has(path))
    .flatMap((album): ListedAlbum | Promise<ListedAlbum> | [] => {
      if (named.has(album.path) || tree.shows(album.path)) return listAlbum(phone, album, tree);
      return tree.isComplete(album.path) ? toListedAlbum(album, tree.listingOf(album.path)) : [];
    });
  return Promise.all(listings);
}
