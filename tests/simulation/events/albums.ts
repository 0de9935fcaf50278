import { isDeepStrictEqual } from 'node:util';
import type { Engine } from '../../../src/main/sync/engine.ts';
import type { Event } from '../history.ts';
import { type ARRANGING, entriesOf } from '../oracle/album-watch.ts';
import { choose, chooseByName, type World } from '../world.ts';

const OWN_ALBUMS = ['Best', 'Best/Of all', 'Pictures'];

const isIn = (album: string, outer: string) => `${album}/`.startsWith(`${outer}/`);

/** A person arranges the library. With no fault, every photo is then in just the albums that a model gives. */
export function arranging(world: World, { type, pick, fault, computer }: Event) {
  const albumsById = () =>
    new Map(world.library.records().map((photo) => [photo.id, entriesOf(photo).map(({ album }) => album)]));

  async function run(engine: Engine) {
    const photo = chooseByName(await engine.photos(), pick, ({ name }) => name);
    if (!photo) return;
    const expected = albumsById();
    const albums = expected.get(photo.id);
    const [from, to] = [choose(albums, pick >> 2), choose(OWN_ALBUMS, pick >> 5)];
    const rest = albums.filter((album) => !isIn(album, from));
    const { arrange } = engine;
    if (type === 'addToAlbum') {
      await arrange.add(to, [photo.id]);
      expected.set(photo.id, [...albums, to]);
    } else if (type === 'moveToAlbum') {
      await arrange.move(to, [photo.id], from);
      expected.set(photo.id, [...rest, to]);
    } else if (type === 'takeOutOfAlbum') {
      await arrange.takeOut(from, [photo.id]);
      if (rest.length > 0) expected.set(photo.id, rest);
    } else {
      const outer = `Shelf ${world.sources.newId()}`;
      await arrange.rename(from, `${outer}/${from}`);
      for (const [id, each] of expected)
        expected.set(
          id,
          each.map((album) => (isIn(album, from) ? `${outer}/${album}` : album)),
        );
      const links = world.phones.flatMap(({ info }) => world.computers[computer].index.albums.of(info.id));
      if (links.some(({ libraryAlbum, renames }) => isIn(libraryAlbum, from) && !renames))
        world.oracle.facts.violate(`A link still leads to ${from}.`);
    }
    world.count(`decision ${type}`);
    for (const [id, now] of fault ? [] : albumsById()) {
      if (!isDeepStrictEqual(new Set(now), new Set(expected.get(id))))
        world.oracle.facts.violate(`After ${type}, ${id} is in ${now} and not in ${expected.get(id)}.`);
    }
  }

  return { addToAlbum: run, moveToAlbum: run, takeOutOfAlbum: run, renameAlbum: run } satisfies Record<
    keyof typeof ARRANGING,
    unknown
  >;
}
