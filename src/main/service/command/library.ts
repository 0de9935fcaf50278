import { AlbumenError, explain } from '../../../shared/errors.ts';
import type { commandCalls, OnProgress } from '../../../shared/ipc/commands.ts';
import type { Handlers } from '../../../shared/ipc/contract.ts';
import type { Problem } from '../../../shared/ipc/library.ts';
import { KNOWN_DAMAGE } from '../decisions/damage.ts';
import { cloudWarning } from '../home/cloud-folders.ts';
import { isServer } from '../home/location.ts';
import type { Command } from './command.ts';
import { withConnectedPhones } from './connected-phones.ts';

export function libraryHandlers(command: Command, report: OnProgress): Handlers<typeof commandCalls.library> {
  const { service, caller, signal } = command;
  const { session, library, maintenance } = service;
  /** Also stops the work of a command that has been killed. */
  const onProgress: OnProgress = (done, total) => {
    signal.throwIfAborted();
    report(done, total);
  };

  return {
    'photos.all': async (album) => (await command.engine()).photos(album),
    'photos.albumTree': async () =>
      [...(await (await command.engine()).arrange.tree()).values()].map(
        ({ oldest, newest, ...album }) => album,
      ),
    'photos.get': async (photoId) => (await command.engine()).photo(photoId),
    'library.open': async (options) => {
      const engine = await command.engine(options);
      const { id, location } = engine.library;
      const photos = (await engine.photos()).length;
      return { id, location, fromEnvironment: !!caller.library, photos, warning: cloudWarning(location) };
    },
    'library.verify': async () => maintenance.verifyNow(await command.engine(), onProgress),
    'library.knownDamage': async () =>
      (await (await command.engine()).repair.damaged()).map(({ photo: { id, album, name }, version }) => ({
        photoId: id,
        versionId: version.id,
        album,
        name,
        reason: KNOWN_DAMAGE,
      })),
    'library.mend': async (versionIds) => {
      const { repair } = await command.engine();
      return withConnectedPhones(command, (phones) =>
        repair.mend(versionIds, { phones, signal, onProgress: report }),
      );
    },
    'library.exportTo': async ({ dir, album }) => {
      const { exportPhotos } = await import('../../library/export.ts');
      const engine = await command.engine();
      const { photos, albums } = await engine.contents(album);
      const { stopped, ...result } = await exportPhotos(
        engine.library,
        photos,
        command.locate(dir),
        onProgress,
        albums,
        await engine.catalogue(),
      );
      return { ...result, stopped: stopped && explain(stopped) };
    },
    'library.changeTo': async ({ location: typed, leaveBehind }) => {
      const location = command.locateLibrary(typed);
      const token = isServer(location) ? caller.token : undefined;
      let notCopied: Problem[] = [];
      const onNotCopied = (all: Problem[]): void => {
        notCopied = all;
      };
      const choice = { location, token, leaveBehind, overridden: !!caller.library };
      const result = await library.change(choice, { onProgress: report, signal, onNotCopied });
      if (!result)
        throw new AlbumenError('transient', 'The change was stopped in the window.', 'Run it again.');
      const changed = result.failed === 0 || !!leaveBehind;
      // The change has refused a server with problems. It stands even if the server cannot be asked again.
      const test =
        changed && token ? await library.testServer({ url: location, token }).catch(() => null) : null;
      const warnings = test?.warnings ?? [cloudWarning(location) ?? []].flat();
      return { copied: result.count, size: result.size, notCopied, changed, warnings };
    },
    'library.takeOverFolder': async (dir) => {
      const { takeOverFolder } = await import('../home/take-over.ts');
      const location = dir ? command.locateLibrary(dir) : session.home.libraryLocation().location;
      return { location, from: takeOverFolder(location) };
    },
    'library.rebuildDatabase': () => library.rebuild({ onProgress: report }),
    'settings.all': async () => {
      const { albumsModeOf } = await import('../home/albums-mode.ts');
      const startAtLogin = (await service.loginItem?.startsAtLogin()) ?? null;
      return { ...session.home.settings(), albumsFolder: albumsModeOf(session.home), startAtLogin };
    },
  };
}
