import { Volume } from '../../server/disk/volume.ts';
import { AlbumenError } from '../../shared/errors.ts';
import type { appCalls } from '../../shared/ipc/app.ts';
import type { Handlers } from '../../shared/ipc/contract.ts';
import { headOf } from '../../shared/photo.ts';
import type { App } from '../app/app.ts';
import { diagnostics } from '../app/diagnostics.ts';
import { tally } from '../app/diff.ts';

export function appHandlers(app: App): Handlers<typeof appCalls> {
  let chosen: string | undefined;

  /** Goes back to the folder in use unless the new one opens. */
  async function openLibraryAt(folder: string | undefined, accept: boolean): Promise<void> {
    const previous = app.home.settings().library;
    app.releaseLibrary(folder);
    try {
      if (!app.needsGuide) await app.engine(accept);
    } catch (error) {
      app.releaseLibrary(previous);
      throw error;
    } finally {
      app.changed();
    }
  }

  return {
    'app.status': () => app.status(),
    'app.copyDiagnostics': async () => app.desktop.copyText(await diagnostics(app)),
    'app.showLog': () => app.desktop.showInFolder(app.log.file),
    'app.save': (patch) => {
      app.home.saveSettings(patch);
      app.changed('app');
    },
    'library.choose': async () => {
      chosen = await app.desktop.chooseFolder('Choose the library’s folder');
      return chosen ? { location: chosen, holdsLibrary: new Volume(chosen).readId() !== null } : null;
    },
    'library.accept': (which) => {
      if (which === 'current') return openLibraryAt(undefined, true);
      if (!chosen) throw new AlbumenError('misuse', 'No folder was chosen.', 'Choose one first.');
      return openLibraryAt(chosen, true);
    },
    'library.reopen': () => openLibraryAt(undefined, false),
    'library.show': async () => app.desktop.showInFolder((await app.engine()).library.location),
    'library.facts': async () => {
      const engine = await app.engine();
      return {
        ...tally((await engine.photos()).map(headOf)),
        retention: await engine.library.retention(),
        makesPosters: engine.media.makesPosters,
      };
    },
    'library.retain': async (days) => {
      await (await app.engine()).library.setRetention(days);
      app.changed();
    },
    'chore.start': async (kind) => {
      if (kind === 'verify') return app.chores.verify();
      const dir = await app.desktop.chooseFolder('Choose where to export to');
      if (dir) await app.chores.export(dir);
    },
    'chore.latest': () => app.chores.latest,
  };
}
