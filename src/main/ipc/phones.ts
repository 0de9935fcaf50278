import { pageOf } from '../../shared/ipc/call.ts';
import type { Handlers } from '../../shared/ipc/contract.ts';
import type { phoneCalls } from '../../shared/ipc/phones.ts';
import type { Service } from '../service/service.ts';

export function phoneHandlers(service: Service): Handlers<typeof phoneCalls> {
  const { phones, albums, gallery, desktop } = service;
  return {
    'phones.list': () => phones.list(),
    'phones.addFolder': async () => {
      const dir = await desktop().chooseFolder('Choose a folder of photos');
      return dir ? phones.addFolder(dir) : null;
    },
    'phones.remove': ({ phoneId }) => phones.remove(phoneId),
    'phones.refresh': ({ phoneId }) => phones.refresh(phoneId),
    'phones.refreshAll': () => phones.refreshAll(),
    'phones.pair': async ({ address, code }) => (await phones.wireless()).pair(address, code),
    'phones.connect': async ({ address }) => (await phones.wireless()).connect(address),
    'albums.list': async ({ phoneId, ...page }) => pageOf(await albums.list(phoneId), page, (album) => album),
    'albums.cover': ({ phoneId, album }) => albums.cover(phoneId, album),
    'albums.link': ({ phoneId, album, options }) => albums.link(phoneId, album, options),
    'albums.unlink': ({ phoneId, album }) => albums.unlink(phoneId, album),
    'albums.mirrorable': ({ phoneId }) => albums.mirrorable(phoneId),
    'albums.inLibrary': () => gallery.albumNames(),
  };
}
