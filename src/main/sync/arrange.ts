import pMap from 'p-map';
import { albumPath, isInAlbum, renamedAlbum } from '../../shared/album-path.ts';
import { type Arranged, entriesIn } from '../../shared/arranging.ts';
import { AlbumenError, hasCode, misuse } from '../../shared/errors.ts';
import { formatNames } from '../../shared/names.ts';
import { albumsOf, entriesOf, isLive, nameIn, type Photo, type Place } from '../../shared/photo.ts';
import { type AlbumTree, albumTreeOf, findAlbum } from './album-tree.ts';
import type { Context } from './context.ts';
import { findPhoto } from './decisions/versions.ts';
import { withRetries } from './failures.ts';
import type { Library } from './library.ts';

/** What a person can do to the library's albums. None of it touches a phone, a photo's id or its bytes. */
export interface Arranging {
  tree(): Promise<AlbumTree>;
  /** Resolves with its path. One that exists is made to last when it is empty. */
  create(album: string): Promise<string>;
  /** With its subalbums, and with the links to it. Only with `merge` may `to` exist. */
  rename(from: string, to: string, merge?: boolean): Promise<{ from: string; to: string }>;
  /** With its subalbums. Refused while it is the only album of some photo. */
  remove(album: string): Promise<string>;
  add(album: string, photoIds: string[]): Promise<Arranged>;
  /** Out of `from` and its subalbums, or else out of each photo's first album. */
  move(album: string, photoIds: string[], from?: string): Promise<Arranged>;
  /** Out of its subalbums too, but never out of a photo's last album. */
  takeOut(album: string, photoIds: string[]): Promise<Arranged>;
}

/** Enough for their changes to share flushes. */
const PHOTOS_AT_ONCE = 16;
const NAMED = 3;

export function arrangingOf(context: Context): Arranging {
  const { library, follower, sources } = context;
  const tree = async (): Promise<AlbumTree> => albumTreeOf(await follower.refresh());
  /** An album whose name is no path, as the first release allowed, can still be given photos. */
  const destination = async (typed: string): Promise<string> =>
    (await tree()).has(typed) ? typed : albumPath(typed);
  const change = async (from: string | null, to: string | null): Promise<void> => {
    const request = { id: sources.newId(), from, to };
    await withRetries(sources, () => able(library, 'changeAlbum')(request));
    await follower.refresh();
  };
  const leave = async (photo: Photo, entries: Place[]): Promise<boolean> => {
    if (entries.length === 0) return false;
    const albums = entries.map(({ album }) => album);
    if (await able(library, 'leave')(photo.id, albums)) return true;
    throw new AlbumenError('stale', 'It is in no other album. Move it, or put it in the trash.', '');
  };

  return {
    tree,
    async create(typed) {
      const album = albumPath(typed);
      await change(null, album);
      return album;
    },
    async rename(typedFrom, typedTo, merge = false) {
      const albums = await tree();
      const [from, to] = [findAlbum(albums, typedFrom).path, albumPath(typedTo)];
      if (from === to) return { from, to };
      if (albums.has(to) && !merge && !isInAlbum(to, from)) {
        const advice = 'Choose another name, or ask for the two to be merged.';
        throw misuse(`The library already has an album ${to}.`, advice);
      }
      // A subalbum's path may grow too long.
      for (const path of albums.keys())
        if (isInAlbum(path, from)) albumPath(renamedAlbum(path, [{ from, to }]));
      await change(from, to);
      return { from, to };
    },
    async remove(typed) {
      able(library, 'changeAlbum');
      const { path } = findAlbum(await tree(), typed);
      const photos = [...follower.catalogue.photos()].filter(
        (photo) => isLive(photo) && entriesIn(photo, path).length > 0,
      );
      const onlyHere = photos.filter((photo) => albumsOf(photo).every((album) => isInAlbum(album, path)));
      if (onlyHere.length > 0) throw onlyAlbumOf(path, onlyHere);
      const { failed } = await arrangeEach(context, path, photos, (photo) =>
        leave(photo, entriesIn(photo, path)),
      );
      if (failed.length > 0) throw onlyAlbumOf(path, failed);
      await change(path, null);
      return path;
    },
    async add(typed, photoIds) {
      const join = able(library, 'join');
      const album = await destination(typed);
      return arrangeEach(context, album, chosen(context, photoIds), async (photo) => {
        await join(photo.id, album);
        return nameIn(photo, album) === undefined;
      });
    },
    async move(typed, photoIds, typedFrom) {
      const album = await destination(typed);
      const from = typedFrom === undefined ? undefined : findAlbum(await tree(), typedFrom).path;
      return arrangeEach(context, album, chosen(context, photoIds), async (photo) => {
        const sources = from === undefined ? entriesOf(photo).slice(0, 1) : entriesIn(photo, from);
        const isThere = nameIn(photo, album) !== undefined;
        if (sources.length === 0 && !isThere) {
          if (from !== undefined) throw new AlbumenError('stale', `It is not in ${from}.`, '');
          await able(library, 'join')(photo.id, album);
          return true;
        }
        // Asked again with no `from`, a photo that has arrived must not give up the album that is now its first.
        const leaving = from === undefined && isThere ? [] : sources.filter((entry) => entry.album !== album);
        let name = nameIn(photo, album);
        for (const entry of leaving) {
          name ??= entry.name;
          await library.move(photo.id, entry, { album, name });
        }
        return leaving.length > 0;
      });
    },
    async takeOut(typed, photoIds) {
      able(library, 'leave');
      const { path } = findAlbum(await tree(), typed);
      return arrangeEach(context, path, chosen(context, photoIds), (photo) =>
        leave(photo, entriesIn(photo, path)),
      );
    },
  };
}

/** One id that is unknown refuses them all, before anything changes. */
function chosen({ follower }: Context, photoIds: string[]): Photo[] {
  return [...new Set(photoIds)].map((id) => findPhoto(follower.catalogue, id));
}

/** `work` says whether it changed the photo. One that is stale stops no other. */
export async function arrangeEach(
  { follower, sources }: Context,
  album: string,
  photos: Photo[],
  work: (photo: Photo) => Promise<boolean>,
): Promise<Arranged> {
  const result: Arranged = { album, changed: 0, unchanged: 0, failed: [] };
  const arrange = async (photo: Photo): Promise<void> => {
    const fail = (reason: string): void =>
      void result.failed.push({ id: photo.id, album: photo.album, name: photo.name, reason });
    if (!isLive(photo)) return fail('It is in the trash.');
    try {
      const changed = await withRetries(sources, () => work(photo));
      result[changed ? 'changed' : 'unchanged']++;
    } catch (error) {
      if (!hasCode(error, 'stale')) throw error;
      fail(error.message);
    }
  };
  await pMap(photos, arrange, { concurrency: PHOTOS_AT_ONCE });
  await follower.refresh();
  return result;
}

function onlyAlbumOf(album: string, photos: Place[]): AlbumenError {
  const names = photos.slice(0, NAMED).map(({ name }) => name);
  return misuse(
    `${album} is the only album of ${formatNames(names, photos.length)}.`,
    'Move what it holds to another album, or put that in the trash, and then remove it.',
  );
}

function able<Name extends 'join' | 'leave' | 'changeAlbum'>(
  library: Library,
  name: Name,
): NonNullable<Library[Name]> {
  const method = library[name];
  if (method) return method;
  const what = name === 'changeAlbum' ? 'create, rename or remove albums' : 'keep a photo in several albums';
  throw misuse(
    `Albumen cannot ${what} in the library at ${library.location}.`,
    library.join
      ? 'Do that in the library’s own app. Nothing was changed.'
      : 'Update that server. Until then, photos can still be moved between albums.',
  );
}
