import { pageOf } from '../../shared/ipc/call.ts';
import type { Handlers } from '../../shared/ipc/contract.ts';
import type { phoneCalls } from '../../shared/ipc/phones.ts';
import type { App } from '../service/service.ts';

export function phoneHandlers(app: App): Handlers<typeof phoneCalls> {
  const { phones } = app;

  function replan(phoneId: string): void {
    app.plans.forget(phoneId);
    app.changed();
  }

  return {
    'phones.list': () => phones.list(),
    'phones.addFolder': async () => {
      const dir = await app.desktop.chooseFolder('Choose a folder of photos');
      if (!dir) return null;
      const phoneId = await phones.addFolder(dir);
      app.changed('phones');
      return phoneId;
    },
    'phones.remove': async ({ phoneId }) => {
      await phones.remove(phoneId);
      app.changed();
    },
    'phones.refresh': ({ phoneId }) => {
      app.runs.assertIdle(phoneId);
      phones.forgetAlbums(phoneId);
      replan(phoneId);
    },
    'phones.refreshAll': () => {
      for (const { id } of phones.list().phones.filter((phone) => !app.runs.isBusy(phone.id))) {
        phones.forgetAlbums(id);
        app.plans.forget(id);
      }
      app.changed();
    },
    'phones.pair': ({ address, code }) => phones.wireless.pair(address, code),
    'phones.connect': ({ address }) => phones.wireless.connect(address),
    'albums.list': async (input) => pageOf(await phones.albums(input.phoneId), input, (album) => album),
    'albums.cover': async ({ phoneId, album }) => {
      const file = await phones.cover(phoneId, album);
      const picture = file && app.pictures.ofFile(phoneId, file);
      return picture ? { picture, name: file.path } : null;
    },
    'albums.link': async ({ phoneId, album, options }) => {
      app.runs.assertIdle(phoneId);
      const { path } = await phones.use(phoneId, (phone) => app.home.albums.link(phone, album, options));
      // A mirror may be linked to a folder that the phone does not have yet.
      if (!(await phones.albums(phoneId)).some((known) => known.path === path)) phones.forgetAlbums(phoneId);
      replan(phoneId);
    },
    'albums.unlink': ({ phoneId, album }) => {
      app.runs.assertIdle(phoneId);
      app.home.albums.unlink(phoneId, album);
      replan(phoneId);
    },
    'albums.inLibrary': async () => {
      const photos = await (await app.engine()).photos();
      return [...new Set(photos.map((photo) => photo.album))];
    },
  };
}
