import { misuse } from '../../shared/errors.ts';
import type { Handlers } from '../../shared/ipc/contract.ts';
import type { libraryCalls } from '../../shared/ipc/library.ts';
import { describeRebuilt } from '../library/rebuilt-words.ts';
import { serverUrl } from '../service/home/location.ts';
import type { Service } from '../service/service.ts';

export function libraryHandlers(service: Service): Handlers<typeof libraryCalls> {
  const { session, library, maintenance, desktop } = service;
  /** Kept here because the page may not name a folder itself. */
  let chosen: string | undefined;

  function folderOf(which: 'chosen' | 'current'): string {
    const folder = which === 'current' ? session.home.libraryLocation().location : chosen;
    if (!folder) throw misuse('No folder was chosen.', 'Choose one first.');
    return folder;
  }

  return {
    'library.choose': async () => {
      const { holdsLibrary } = await import('../library/local/local-library.ts');
      chosen = await desktop().chooseFolder('Choose the library’s folder');
      return chosen ? { location: chosen, holdsLibrary: holdsLibrary(chosen) } : null;
    },
    'library.test': (server) => library.testServer(server),
    'library.change': ({ to, leaveBehind }) =>
      typeof to === 'string'
        ? library.change({ location: folderOf(to), leaveBehind })
        : library.change({ location: serverUrl(to.url), token: to.token, leaveBehind }),
    'library.reopen': async () => void (await library.reopen()),
    'library.takeOver': async () => void (await library.takeOver()),
    'library.rebuild': async () => describeRebuilt(await library.rebuild()),
    'library.show': async () => desktop().showInFolder((await session.engine()).library.location),
    'library.facts': () => library.facts(),
    'library.health': () => library.health(),
    'library.retain': (days) => library.setRetention(days),
    'library.setAlbumsMode': (mode) => library.setAlbumsMode(mode),
    'task.start': async (kind) => {
      if (kind === 'verify') return void (await maintenance.verify());
      const dir = await desktop().chooseFolder('Choose where to export to');
      if (dir) await maintenance.export(dir);
    },
    'task.stop': () => maintenance.stop(),
    'task.latest': (kind) => maintenance.standing(kind),
  };
}
