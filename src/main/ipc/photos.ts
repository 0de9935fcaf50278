import { AlbumenError } from '../../shared/errors.ts';
import { pageOf } from '../../shared/ipc/call.ts';
import type { Handlers } from '../../shared/ipc/contract.ts';
import type { photoCalls } from '../../shared/ipc/photos.ts';
import { detailsOf } from '../service/gallery/details.ts';
import { rowOf } from '../service/gallery/gallery.ts';
import type { App } from '../service/service.ts';
import { safetyOf } from '../service/status/status.ts';

export function photoHandlers(app: App): Handlers<typeof photoCalls> {
  const { gallery } = app;
  return {
    'safety.overview': async () => {
      const safety = await safetyOf(app);
      app.lastSafety.keep(safety);
      return safety;
    },
    'safety.last': () => app.lastSafety.read(),
    'photos.timeline': (query) => gallery.timeline(query),
    'photos.page': ({ listKey, ...page }) => pageOf(gallery.list(listKey), page, rowOf),
    'photos.albums': async (page) => pageOf(await gallery.albums(), page, (album) => album),
    'photos.details': (photoId) => detailsOf(app, photoId),
    'photos.show': async (photoId) => {
      const file = await (await app.engine()).library.fileOf?.(photoId);
      if (!file) {
        throw new AlbumenError('stale', 'This photo has no file in the Albums folder.', 'Export it instead.');
      }
      await app.desktop.showInFolder(file);
    },
    'photos.export': async (chosen) => {
      const photos = await gallery.pick(chosen);
      const dir = await app.desktop.chooseFolder('Choose where to export to');
      return dir ? { dir, ...(await app.chores.export(dir, photos)) } : null;
    },
  };
}
