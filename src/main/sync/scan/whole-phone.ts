import { EVERYTHING } from '../../../shared/phone.ts';
import type { PhoneContext } from '../context.ts';
import { knownFolders, type Links } from '../links.ts';
import type { Outside } from '../plan/snapshot.ts';
import { FEW_FOLDERS, type ListedAlbum, listAlbum, listAlbums, settled, toListedAlbum } from './listing.ts';
import { outsideOf } from './outside.ts';
import { Tree } from './tree.ts';

/** Lists every folder that a link covers, and the pictures outside them. No file is listed twice for that. */
export async function listWholePhone(
  context: PhoneContext,
  links: Links,
): Promise<{ albums: ListedAlbum[]; outside: Outside }> {
  const { phone } = context;
  const own = links.albums();
  const alone = own.length > FEW_FOLDERS ? [] : await listAlbums(context, own);
  const largestFirst = alone.toSorted((a, b) => b.files.length - a.files.length);
  const except = new Set(largestFirst.map(({ album }) => album.path));
  const allFiles = links.hasSubfolders || alone.length < own.length;
  const whole = await phone.listAll({ except, allFiles });
  const unreadable = alone.flatMap(({ left }) => left.filter(({ kind }) => kind === 'waiting'));
  const rest = allFiles ? await listFromTree(context, links, new Tree(whole, unreadable), except) : [];
  const albums = alone.concat(rest).sort((a, b) => (a.album.path < b.album.path ? -1 : 1));
  return { albums: await settled(context, albums), outside: outsideOf(context, whole, albums) };
}

/** A subfolder of which nothing could be seen is no album, so nothing in it is absent. The coverage tells of it. */
async function listFromTree(
  { index, phone }: PhoneContext,
  links: Links,
  tree: Tree,
  except: ReadonlySet<string>,
): Promise<ListedAlbum[]> {
  const named = new Set(links.all.map(({ path }) => path));
  // The top folder says why a phone that is linked as a whole cannot be read.
  const unread = named.has(EVERYTHING) && !tree.isComplete('.') ? ['.'] : [];
  for (const path of unread) named.add(path);
  const albums = links.albums([...tree.folders(), ...knownFolders(index, phone.info.id), ...unread]);
  const listings = albums
    .filter(({ path }) => !except.has(path))
    .flatMap((album): ListedAlbum | Promise<ListedAlbum> | [] => {
      if (named.has(album.path) || tree.shows(album.path)) return listAlbum(phone, album, tree);
      return tree.isComplete(album.path) ? toListedAlbum(album, tree.listingOf(album.path)) : [];
    });
  return Promise.all(listings);
}
