import { homedir } from 'node:os';
import { join } from 'node:path';
import { realSources } from '../../../common/sources.ts';
import { AlbumenError } from '../../../shared/errors.ts';
import type { Status } from '../../../shared/ipc/app.ts';
import type { CopiedOriginals } from '../../../shared/ipc/library.ts';
import type { Rebuilt } from '../../../shared/rebuilt.ts';
import type { Settings } from '../../../shared/settings.ts';
import type { Activity } from '../../db/activity.ts';
import type { AssetStore } from '../../db/assets.ts';
import type { Identify } from '../../phone/folder/folder-phone.ts';
import { type Albums, albumsOf } from '../../sync/albums.ts';
import type { Engine } from '../../sync/engine.ts';
import { identifyCard } from './cards.ts';
import type { ProgressOptions } from './copy-originals.ts';
import { homeFolder } from './folder.ts';
import { isServer, normaliseLocation } from './location.ts';
import type { Access } from './lock.ts';
import { MaintenanceTimes } from './maintenance-times.ts';
import { openHomeIndex } from './open-index.ts';
import type { LibraryAddress } from './open-library.ts';
import { readSettings, writeSettings } from './settings.ts';
import { type Keychain, type TokenPlace, TokenStore } from './tokens.ts';

export interface LibraryChoice {
  location: string;
  /** For a server. It is saved. */
  token?: string;
  leaveBehind?: boolean;
}

/** This computer's index and settings. It opens whether or not the library does. */
export interface Home {
  readonly dir: string;
  /** What to tell the person, if opening it rebuilt a damaged index. */
  readonly rebuilt: string | null;
  readonly albums: Albums;
  readonly assets: AssetStore;
  readonly activity: Activity;
  readonly maintenanceTimes: MaintenanceTimes;
  /** Says which phone a folder is now. A writer remembers a card that is new there. */
  identifyFolder: Identify;
  settings(): Settings;
  saveSettings(patch: Partial<Settings>): Settings;
  libraryLocation(): Status['library'];
  /** Of a library on a server. Rejects, saying why, if there is none to be had. */
  token(): Promise<string>;
  tokenPlace(): TokenPlace | null;
  /** With `accept`, a person has chosen to use whichever library is there now, or to start one. */
  openEngine(options?: { accept?: boolean }): Promise<Engine>;
  /**
   * With no engine open: uses the library there from now on, or starts one, having first copied into it the
   * originals of phones' previews. If any is stranded, the library stays as it was, unless `leaveBehind`.
   */
  changeLibrary(choice: LibraryChoice, options?: ProgressOptions): Promise<CopiedOriginals>;
  /** With no engine open: makes the database of the library in a folder anew, if it has to be. */
  rebuildLibrary(options?: Pick<ProgressOptions, 'onProgress'>): Promise<Rebuilt>;
  close(): void;
}

/** One process at a time may `write`. Any number may `read` beside it. */
export function openHome(access: Access, dir: string = homeFolder(), keychain?: Keychain): Home {
  const settingsFile = join(dir, 'settings.json');
  let saved = readSettings(settingsFile);
  const { index, rebuilt, linksChanged, close } = openHomeIndex(dir, access);
  const settings = (): Settings => saved;
  const tokens = new TokenStore(dir, keychain);
  const albums = albumsOf({ index, settings, sources: realSources });

  function saveSettings(patch: Partial<Settings>): Settings {
    saved = writeSettings(settingsFile, { ...saved, ...patch });
    return saved;
  }

  function libraryLocation(): Status['library'] {
    const given = process.env.ALBUMEN_LIBRARY;
    const location = normaliseLocation(given || saved.library || join(homedir(), 'Pictures', 'Albumen'));
    return { location, onServer: isServer(location), fromEnvironment: !!given };
  }

  /** In the window, a server chosen there keeps its own token, and is never sent one meant for another. */
  function givenToken(): string | undefined {
    const { location, fromEnvironment } = libraryLocation();
    const hasOwn = keychain && !fromEnvironment && tokens.placeOf(location);
    return hasOwn ? undefined : process.env.ALBUMEN_TOKEN?.trim();
  }

  const token = async (): Promise<string> => givenToken() || tokens.read(libraryLocation().location);
  const address = (): LibraryAddress => ({ location: libraryLocation().location, token });

  return {
    dir,
    rebuilt,
    albums: {
      ...albums,
      link: (...args) => albums.link(...args).finally(linksChanged),
      unlink(...args) {
        albums.unlink(...args);
        linksChanged();
      },
    },
    identifyFolder: (root) => identifyCard(dir, root, access === 'write' ? index : undefined),
    assets: index.assets,
    activity: index.activity,
    maintenanceTimes: new MaintenanceTimes(dir, () => index.libraries.idAt(libraryLocation().location)),
    settings,
    saveSettings,
    libraryLocation,
    token,
    tokenPlace: () => (givenToken() ? null : tokens.placeOf(libraryLocation().location)),
    async openEngine({ accept = false } = {}) {
      const { openEngine } = await import('./open-engine.ts');
      return openEngine({ dir, index, access, settings, accept, address: address() }).finally(linksChanged);
    },
    async changeLibrary(choice, options) {
      const { prepareChange } = await import('./change-library.ts');
      const from = address();
      const location = normaliseLocation(choice.location);
      const stays = location === from.location;
      if (!stays && libraryLocation().fromEnvironment) {
        throw new AlbumenError('misuse', 'ALBUMEN_LIBRARY chooses the library.', 'Unset it first.');
      }
      const to = { location, token: async () => choice.token ?? (stays ? token() : tokens.read(location)) };
      const phoneIds = albums.phones().map((phone) => phone.id);
      const { libraryId, ...carried } = await prepareChange({ dir, index, phoneIds, from, to, ...options });
      options?.signal?.throwIfAborted();
      if (carried.stranded.length > 0 && !choice.leaveBehind) return carried;

      const another = libraryId !== index.libraries.idAt(from.location);
      // A second copy belongs to one library, and one that has become the library is no longer a copy.
      if (another || location === saved.secondCopy) saveSettings({ secondCopy: null });
      if (choice.token) await tokens.save(location, choice.token);
      index.durably(() => index.libraries.putLocation(location, libraryId));
      linksChanged();
      if (!stays) saveSettings({ library: location });
      return carried;
    },
    async rebuildLibrary(options) {
      const { location, onServer } = libraryLocation();
      if (onServer) {
        const advice =
          'For an Albumen server, run "albumen library rebuild" there, with the storage options of "serve".';
        throw new AlbumenError('misuse', `This computer's library is at ${location}.`, advice);
      }
      const { rebuildFolder } = await import('../../library/local/rebuild.ts');
      return rebuildFolder(location, index.libraries.idAt(location), options);
    },
    close,
  };
}
