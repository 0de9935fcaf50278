import { limitedTo } from '../../shared/arranging.ts';
import { pageOf } from '../../shared/ipc/call.ts';
import type { Handlers } from '../../shared/ipc/contract.ts';
import type { Exported, photoCalls } from '../../shared/ipc/photos.ts';
import { openInEditor } from '../service/decisions/albums-folder.ts';
import { arrangingHandlers } from '../service/gallery/arranging.ts';
import { albumRowOf, rowOf } from '../service/gallery/gallery.ts';
import type { Service } from '../service/service.ts';
import type { ExportContents } from '../sync/album-tree.ts';

export function photoHandlers(service: Service): Handlers<typeof photoCalls> {
  const { status, gallery, playback, maintenance, desktop } = service;
  const exportTo = async (contents: ExportContents): Promise<Exported | null> => {
    const dir = await desktop().chooseFolder('Choose where to export to');
    return dir ? { dir, ...(await maintenance.export(dir, contents)) } : null;
  };
  return {
    ...arrangingHandlers(service),
    'safety.status': () => status.current(),
    'safety.checkAgain': () => status.checkAgain(),
    'safety.last': () => status.cached(),
    'photos.timeline': (query) => gallery.timeline(query),
    'photos.page': ({ listKey, ...page }) => pageOf(gallery.list(listKey), page, rowOf),
    'photos.albums': async ({ album, ...page }) => pageOf(await gallery.albums(album), page, albumRowOf),
    'photos.albumPaths': () => gallery.albumNames(),
    'photos.details': (photoId) => gallery.details(photoId),
    'photos.places': (photoId) => status.placesOf(photoId),
    'photos.show': async (photoId) => desktop().showInFolder(await gallery.fileOf(photoId)),
    'photos.edit': (photoId) => openInEditor(service, photoId),
    'video.open': ({ id, picture }) => playback.open(id, picture),
    'video.read': ({ id, from }) => playback.read(id, from),
    'video.close': (id) => playback.close(id),
    'photos.export': async (chosen) =>
      exportTo({
        photos: (await gallery.pick(chosen)).map((photo) => limitedTo(photo, [photo])),
        albums: [],
      }),
    'photos.exportAlbum': async (album) => exportTo(await (await service.session.engine()).contents(album)),
  };
}
