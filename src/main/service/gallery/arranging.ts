import type { HandlersOf } from '../../../shared/ipc/contract.ts';
import type { ChosenPhotos } from '../../../shared/ipc/photos.ts';
import type { Arranging } from '../../sync/arrange.ts';
import type { Service } from '../service.ts';

export function arrangingHandlers({ session, gallery, activeRuns }: Service): HandlersOf<'arrange'> {
  const arranging = <Result>(work: (albums: Arranging) => Promise<Result>): Promise<Result> =>
    session.modifyLibrary((engine) => work(engine.arrange));
  const idsOf = async (photos: ChosenPhotos | string[]): Promise<string[]> =>
    Array.isArray(photos) ? photos : (await gallery.pick(photos)).map(({ id }) => id);

  return {
    'arrange.create': (album) => arranging((albums) => albums.create(album)),
    'arrange.rename': ({ from, to, merge }) => {
      // A run would go on sending to the old name.
      activeRuns.assertAllIdle();
      return arranging((albums) => albums.rename(from, to, merge));
    },
    'arrange.remove': (album) => arranging((albums) => albums.remove(album)),
    'arrange.add': ({ album, photos }) => arranging(async (albums) => albums.add(album, await idsOf(photos))),
    'arrange.move': ({ album, photos, from }) =>
      arranging(async (albums) => albums.move(album, await idsOf(photos), from)),
    'arrange.moveSent': ({ phoneId: id, album }) => {
      activeRuns.assertIdle(id);
      const phone = session.home.albums.phones().find((each) => each.id === id) ?? { id, name: id };
      return session.modifyLibrary((engine) => engine.moveSent(phone, album));
    },
    'arrange.takeOut': ({ album, photos }) =>
      arranging(async (albums) => albums.takeOut(album, await idsOf(photos))),
  };
}
