import { AlbumenError } from '../../shared/errors.ts';
import type { Handlers } from '../../shared/ipc/contract.ts';
import type { libraryCalls } from '../../shared/ipc/library.ts';
import { headOf } from '../../shared/photo.ts';
import { describeRebuilt } from '../library/rebuilt-words.ts';
import { albumsModeOf, setAlbumsMode } from '../service/home/albums-mode.ts';
import { serverUrl } from '../service/home/location.ts';
import type { Server } from '../service/home/servers.ts';
import { tally } from '../service/lists.ts';
import type { App } from '../service/service.ts';

export function libraryHandlers(app: App): Handlers<typeof libraryCalls> {
  const { chores, desktop } = app;
  let chosen: string | undefined;

  function serverOf({ url, token }: Server): Server {
    app.log.hide(token);
    return { url: serverUrl(url), token };
  }

  function folderOf(which: 'chosen' | 'current'): string {
    const folder = which === 'current' ? app.home.libraryLocation().location : chosen;
    if (!folder) throw new AlbumenError('misuse', 'No folder was chosen.', 'Choose one first.');
    return folder;
  }

  return {
    'library.choose': async () => {
      const { holdsLibrary } = await import('../library/local/local-library.ts');
      chosen = await desktop.chooseFolder('Choose the library’s folder');
      return chosen ? { location: chosen, holdsLibrary: holdsLibrary(chosen) } : null;
    },
    'library.test': async (typed) => {
      const server = serverOf(typed);
      return (await import('../service/home/servers.ts')).testServer(server);
    },
    'library.change': ({ to, leaveBehind }) => {
      if (typeof to === 'string') return app.changeLibrary({ location: folderOf(to), leaveBehind });
      const { url, token } = serverOf(to);
      return app.changeLibrary({ location: url, token, leaveBehind });
    },
    'library.reopen': () => app.reopenLibrary(),
    'library.rebuild': async () => describeRebuilt(await app.rebuildLibrary()),
    'library.show': async () => desktop.showInFolder((await app.engine()).library.location),
    'library.facts': async () => {
      const engine = await app.engine();
      const { verifiedAt = null, copiedAt = null } = app.home.upkeep.times();
      return {
        ...tally((await engine.photos()).map(headOf)),
        retention: await engine.library.retention(),
        purges: engine.library.capabilities.purges,
        makesPosters: engine.media.makesPosters,
        albumsMode: albumsModeOf(app.home),
        tokenPlace: app.home.tokenPlace(),
        verifiedAt,
        copiedAt,
      };
    },
    'library.health': async () => {
      const { location, onServer } = app.home.libraryLocation();
      if (!onServer) return null;
      return (await import('../service/home/servers.ts')).healthOf({
        url: location,
        token: await app.home.token(),
      });
    },
    'library.retain': async (days) => {
      await (await app.engine()).library.setRetention(days);
      app.changed();
    },
    'library.setAlbumsMode': async (mode) => {
      await setAlbumsMode((await app.engine()).library, mode);
      app.changed();
    },
    'library.keepCopy': async () => {
      const folder = await desktop.chooseFolder('Choose a folder on another disk');
      if (folder) await chores.startCopy(folder);
    },
    'library.dropCopy': () => {
      app.home.saveSettings({ secondCopy: null });
      app.changed('app');
    },
    'chore.start': async (kind) => {
      if (kind === 'verify') return void (await chores.verify());
      if (kind === 'copy') return void (await chores.updateCopy({ thorough: false }));
      const dir = await desktop.chooseFolder('Choose where to export to');
      if (dir) await chores.export(dir);
    },
    'chore.stop': () => chores.stop(),
    'chore.latest': (kind) => chores.latest(kind),
  };
}
