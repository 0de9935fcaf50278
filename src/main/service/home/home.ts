import { realSources } from '../../../common/sources.ts';
import type { Status } from '../../../shared/ipc/app.ts';
import type { CopiedOriginals } from '../../../shared/ipc/library.ts';
import type { Rebuilt } from '../../../shared/rebuilt.ts';
import type { Settings } from '../../../shared/settings.ts';
import type { Activity } from '../../db/activity.ts';
import type { AssetStore } from '../../db/assets.ts';
import type { Identify } from '../../phone/folder/folder-phone.ts';
import { type Albums, albumsOf } from '../../sync/albums.ts';
import { type SortedCopies, sortCopies } from '../../sync/copies/copy-list.ts';
import type { Engine } from '../../sync/engine.ts';
import { once } from '../../sync/once.ts';
import type { Phone } from '../../sync/phone.ts';
import type { TestRecords } from '../../sync/phone-tests.ts';
import { type PhoneChoices, phoneChoicesOf } from '../../sync/profiles/choices.ts';
import { type HeadStart, walkAhead } from '../../sync/scan/walk.ts';
import { identifyCard } from './cards.ts';
import type { LibraryChoice } from './change-library.ts';
import { CopiesFile } from './copies-file.ts';
import type { ProgressOptions } from './copy-originals.ts';
import { defaultLibrary } from './default-library.ts';
import { homeFolder } from './folder.ts';
import { LibrarySetting } from './library-setting.ts';
import type { Access } from './lock.ts';
import { MaintenanceTimes } from './maintenance-times.ts';
import { openHomeIndex } from './open-index.ts';
import { requireFitForPhone } from './overlaps.ts';
import { phoneTestsFile } from './phone-tests-file.ts';
import { SettingsFile } from './settings.ts';
import { type Keychain, type TokenPlace, TokenStore } from './tokens.ts';

/** This computer's index and settings. It opens whether or not the library does. */
export interface Home {
  readonly dir: string;
  /** What to tell the person, if opening it rebuilt a damaged index. */
  readonly rebuilt: string | null;
  readonly albums: Albums;
  readonly choices: PhoneChoices;
  /** Copies the phones' profiles beside the index, and to the library if it is open. */
  profilesChanged(): void;
  /** Whether they have changed with no library open, and the library is a folder that this home has used. */
  profilesAwaitLibrary(): boolean;
  /** False if opening the library would start one. */
  hasLibrary(): Promise<boolean>;
  readonly assets: AssetStore;
  readonly activity: Activity;
  readonly maintenanceTimes: MaintenanceTimes;
  readonly phoneTests: TestRecords;
  /** Says which phone a folder is now. A writer remembers a card that is new there. Refuses one that overlaps an archive or the library. */
  identifyFolder: Identify;
  settings(): Settings;
  saveSettings(patch: Partial<Settings>): Settings;
  libraryLocation(): Status['library'];
  /** Where it is for a process with no `ALBUMEN_LIBRARY`. */
  savedLibrary(): string;
  /** As listed, with neither they nor the library asked anything. */
  copies(): SortedCopies;
  /** Of a library on a server. Rejects, saying why, if there is none. */
  token(): Promise<string>;
  tokenPlace(): TokenPlace | null;
  /** With `accept`, a person has chosen to use whichever library is there now, or to start one. */
  openEngine(options?: { accept?: boolean }): Promise<Engine>;
  /**
   * With no engine open: uses the library there from now on, or starts one, having first copied into it the
   * originals of phones' previews. If any is not copied, the library stays as it was, unless `leaveBehind`.
   */
  changeLibrary(choice: LibraryChoice, options?: ProgressOptions): Promise<CopiedOriginals>;
  /** With no engine open: rebuilds the database of a library in a folder, if it needs that. */
  rebuildLibrary(options?: Pick<ProgressOptions, 'onProgress'>): Promise<Rebuilt>;
  /** Starts to list a phone for a sync plan, with no need of the engine. */
  walkAhead(phone: Phone): HeadStart | undefined;
  close(): void;
}

/** One process at a time may `write`. Any number may `read` beside it. */
export function openHome(access: Access, dir: string = homeFolder(), keychain?: Keychain): Home {
  const settingsFile = new SettingsFile(dir);
  const { index, rebuilt, linksChanged, close } = openHomeIndex(dir, access);
  const settings = (): Settings => settingsFile.current;
  const tokens = new TokenStore(dir, keychain);
  const byDefault = once(() => defaultLibrary(dir, (location) => index.libraries.idAt(location) !== null));
  const library = new LibrarySetting(settingsFile, tokens, byDefault);
  const albums = albumsOf({ index, settings, sources: realSources });
  const times = new MaintenanceTimes(dir, () => index.libraries.idAt(library.location().location));
  const copyList = new CopiesFile({
    dir,
    writable: access === 'write',
    settings: settingsFile,
    times,
    keychain,
  });
  const phoneTests = phoneTestsFile(dir);
  let engine: Engine | undefined;
  let unsaved = false;
  function profilesChanged(): void {
    linksChanged();
    unsaved = !engine;
    void engine?.phones.saveProfiles();
  }

  const home: Home = {
    dir,
    rebuilt,
    albums: {
      ...albums,
      link: (...args) => albums.link(...args).finally(profilesChanged),
      exclude: (...args) => albums.exclude(...args).finally(profilesChanged),
      include(...args) {
        albums.include(...args);
        profilesChanged();
      },
      unlink(...args) {
        albums.unlink(...args);
        profilesChanged();
      },
    },
    async identifyFolder(root) {
      await requireFitForPhone(home, root.dir);
      return identifyCard(dir, root, access === 'write' ? index : undefined);
    },
    choices: phoneChoicesOf({ index, sources: realSources }),
    profilesChanged,
    profilesAwaitLibrary() {
      if (!unsaved) return false;
      const { location, onServer } = library.location();
      return !onServer && index.libraries.idAt(location) !== null;
    },
    async hasLibrary() {
      const { location, onServer } = library.location();
      return onServer || (await import('../../library/local/local-library.ts')).holdsLibrary(location);
    },
    walkAhead: (phone) => walkAhead(index, phone),
    assets: index.assets,
    activity: index.activity,
    maintenanceTimes: times,
    phoneTests,
    settings,
    saveSettings: (patch) => settingsFile.save(patch),
    libraryLocation: () => library.location(),
    savedLibrary: () => library.saved(),
    copies() {
      const { location } = library.location();
      return sortCopies(copyList, { id: index.libraries.idAt(location) ?? '', location });
    },
    token: async () => library.address().token(),
    tokenPlace: () => library.tokenPlace(),
    async openEngine({ accept = false } = {}) {
      const { openEngine } = await import('./open-engine.ts');
      const address = library.address();
      const opened = await openEngine({
        dir,
        index,
        access,
        settings,
        accept,
        address,
        copyList,
        phoneTests,
      }).finally(linksChanged);
      if (access !== 'write') return opened;
      [engine, unsaved] = [opened, false];
      await opened.phones.saveProfiles();
      const { close } = opened;
      return Object.assign(opened, {
        close() {
          if (engine === opened) engine = undefined;
          return close();
        },
      });
    },
    async changeLibrary(choice, options) {
      const { changeLibrary } = await import('./change-library.ts');
      const parts = { dir, index, settings: settingsFile, tokens, library, copyList };
      return changeLibrary(parts, choice, options).finally(linksChanged);
    },
    async rebuildLibrary(options) {
      const { rebuildLibrary } = await import('./rebuild-library.ts');
      return rebuildLibrary(index, library.location().location, options);
    },
    close,
  };
  return home;
}
