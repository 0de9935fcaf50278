import type { Arranged } from '../../shared/arranging.ts';
import type { NamedPhone } from '../../shared/phone.ts';
import { entriesOf, isLive, nameIn, type Photo } from '../../shared/photo.ts';
import { albumFor, targetOf } from './album-names.ts';
import { notLinked } from './albums.ts';
import { arrangeEach } from './arrange.ts';
import type { Context } from './context.ts';
import { holdersIn } from './holders.ts';
import { linksOf } from './links.ts';
import { originalNameOf } from './names.ts';
import { folderOf, nameOf, normaliseLinkPath } from './paths.ts';

/**
 * Moves what a link has sent from the albums that it used to have to those that it has now. A photo stays in an
 * album that another file stands on, and one that a person has since put elsewhere is left there.
 */
export async function moveSent(context: Context, phone: NamedPhone, typed: string): Promise<Arranged> {
  const { index, library, follower } = context;
  const catalogue = await follower.refresh();
  const links = linksOf(index, phone);
  const link = links.all.find(({ path }) => path === normaliseLinkPath(typed));
  if (!link) throw notLinked(typed);

  const paths = new Map<Photo, string[]>();
  for (const { path, identity, versionId } of index.assets.of(phone.id)) {
    const photo = links.of(folderOf(path)) === link && catalogue.best(identity, versionId)?.photo;
    if (photo && isLive(photo)) paths.set(photo, [...(paths.get(photo) ?? []), path]);
  }

  const holdersOf = holdersIn(index);
  const result = await arrangeEach(context, link.libraryAlbum, [...paths.keys()], async (photo) => {
    const files = paths.get(photo) ?? [];
    const albumOf = (path: string, naming = {}): string =>
      albumFor(targetOf({ ...link, ...naming }, folderOf(path), phone.name), photo);
    const former = files.flatMap((path) =>
      (link.formerly ?? []).map((naming) => albumOf(path, { renames: undefined, ...naming })),
    );
    const [entries, held] = [entriesOf(photo), holdersOf(photo)];
    const sent = entries.filter(({ album }) => former.includes(album));
    // With no such entry, it is either a copy that the first release did not add, or was arranged by hand.
    if (sent.length === 0 && !entries.every(({ album }) => held.includes(album))) return false;

    const leaving = sent.filter(({ album }) => !held.includes(album));
    let changed = false;
    for (const [album, path] of new Map(files.map((each) => [albumOf(each), each]))) {
      if (nameIn(photo, album) !== undefined) continue;
      const entry = leaving.shift();
      if (entry) await library.move(photo.id, entry, { album, name: entry.name });
      else await library.join?.(photo.id, album, originalNameOf(nameOf(path), photo.name));
      changed ||= entry !== undefined || library.join !== undefined;
    }
    const albums = leaving.map(({ album }) => album);
    return (albums.length > 0 && (await library.leave?.(photo.id, albums))) || changed;
  });

  const latest = index.albums.of(phone.id).find(({ path }) => path === link.path);
  if (latest && result.failed.length === 0) index.albums.put({ ...latest, formerly: undefined });
  return result;
}
