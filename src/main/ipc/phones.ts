import { pageOf } from '../../shared/ipc/call.ts';
import type { Handlers } from '../../shared/ipc/contract.ts';
import type { phoneCalls } from '../../shared/ipc/phones.ts';
import { testPhone } from '../service/doctor.ts';
import type { Service } from '../service/service.ts';

export function phoneHandlers(service: Service): Handlers<typeof phoneCalls> {
  const { phones, albums, gallery, desktop, session, profiles } = service;
  return {
    'phones.list': () => phones.list(),
    'phones.addFolder': async () => {
      const dir = await desktop().chooseFolder('Choose a folder of photos');
      return dir ? phones.addFolder(dir) : null;
    },
    'phones.remove': ({ phoneId }) => phones.remove(phoneId),
    'phones.record': async ({ phoneId }) => (await session.engine()).phones.record(phoneId),
    'phones.forget': ({ phoneId }) => phones.forget(phoneId),
    'phones.rename': ({ phoneId, name }) => profiles.rename(phones.infoOf(phoneId), name),
    'phones.keepFree': ({ phoneId, bytes }) => profiles.keepFree(phones.infoOf(phoneId), bytes),
    'phones.chooseAlbums': ({ phoneId, own, name }) =>
      profiles.chooseAlbums(phones.infoOf(phoneId), own, name),
    'phones.offer': ({ phoneId }) => profiles.offerIfAny(phones.infoOf(phoneId)),
    'phones.answerOffer': ({ phoneId, key }) => profiles.answerOffer(phones.infoOf(phoneId), key),
    'phones.others': async ({ phoneId }) =>
      (await (await session.engine()).phones.known()).filter(({ id }) => id !== phoneId),
    'phones.handover': ({ phoneId, oldId }) =>
      phones.use(phoneId, async (phone) => (await session.engine()).phones.handover(phone, oldId)),
    'phones.replace': ({ phoneId, oldId, key }) =>
      phones.use(phoneId, async (phone) => void (await profiles.replace(phone, oldId, key))),
    'phones.test': ({ phoneId }) => phones.use(phoneId, (phone) => testPhone(service, phone)),
    'phones.refresh': ({ phoneId }) => phones.refresh(phoneId),
    'phones.refreshAll': () => phones.refreshAll(),
    'phones.pair': async ({ address, code }) => (await phones.wireless()).pair(address, code),
    'phones.connect': async ({ address }) => (await phones.wireless()).connect(address),
    'albums.list': async ({ phoneId, ...page }) => pageOf(await albums.list(phoneId), page, (album) => album),
    'albums.cover': ({ phoneId, album }) => albums.cover(phoneId, album),
    'albums.modeOf': ({ phoneId, album }) => albums.modeOf(phoneId, album),
    'albums.linkAt': ({ phoneId, album }) => albums.linkAt(phoneId, album),
    'albums.restored': ({ phoneId, album, subfolders }) => albums.restored(phoneId, album, subfolders),
    'albums.link': ({ phoneId, album, options }) => albums.link(phoneId, album, options),
    'albums.unlink': ({ phoneId, album }) => albums.unlink(phoneId, album),
    'exclusions.list': ({ phoneId, ...page }) =>
      pageOf(session.home.albums.exclusions(phoneId), page, (each) => each),
    'exclusions.add': ({ phoneId, paths }) => albums.exclude(phoneId, paths),
    'exclusions.remove': ({ phoneId, paths }) => albums.include(phoneId, paths),
    'albums.mirrorable': ({ phoneId }) => albums.mirrorable(phoneId),
    'albums.inLibrary': () => gallery.albumNames(),
  };
}
