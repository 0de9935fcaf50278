import { pageOf } from '../../shared/ipc/call.ts';
import type { Handlers } from '../../shared/ipc/contract.ts';
import type { photoCalls } from '../../shared/ipc/photos.ts';
import { rowOf } from '../service/gallery/gallery.ts';
import type { Service } from '../service/service.ts';

export function photoHandlers(service: Service): Handlers<typeof photoCalls> {
  const { status, gallery, maintenance, desktop } = service;
  return {
    'safety.status': () => status.current(),
    'safety.checkAgain': () => status.checkAgain(),
    'safety.last': () => status.cached(),
    'photos.timeline': (query) => gallery.timeline(query),
    'photos.page': ({ listKey, ...page }) => pageOf(gallery.list(listKey), page, rowOf),
    'photos.albums': async (page) => pageOf(await gallery.albums(), page, (album) => album),
    'photos.details': (photoId) => gallery.details(photoId),
    'photos.places': (photoId) => status.placesOf(photoId),
    'photos.show': async (photoId) => desktop().showInFolder(await gallery.fileOf(photoId)),
    'photos.export': async (chosen) => {
      const photos = await gallery.pick(chosen);
      const dir = await desktop().chooseFolder('Choose where to export to');
      return dir ? { dir, ...(await maintenance.export(dir, photos)) } : null;
    },
  };
}
