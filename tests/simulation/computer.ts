import { getTableName, isTable } from 'drizzle-orm';
import type { Index } from '../../src/main/db/index.ts';
import * as schema from '../../src/main/db/schema.ts';
import { BY_PATH } from '../../src/main/sync/album-names.ts';
import { createEngine } from '../../src/main/sync/create-engine.ts';
import type { Engine } from '../../src/main/sync/engine.ts';
import type { Phone } from '../../src/main/sync/phone.ts';
import { AlbumenError } from '../../src/shared/errors.ts';
import { EVERYTHING, ONE_FOLDER } from '../../src/shared/phone.ts';
import { DEFAULT_SETTINGS } from '../../src/shared/settings.ts';
import { MemoryCopyList } from '../support/memory-copy-list.ts';
import { recordsInMemory } from '../support/memory-test-records.ts';
import { overMtp } from '../support/mtp-view.ts';
import { FaultInjector, type Trouble } from './faults.ts';
import type { Permit } from './oracle/permit.ts';
import { LINKED, SUBFOLDERS, type World } from './world.ts';

const EMPTY_INDEX = Object.values(schema)
  .filter(isTable)
  .map((table) => `delete from ${getTableName(table)};`)
  .join('');

const KEEP = { keepDays: 0, keepFavourites: false, offloads: 'all' } as const;
const WHOLE_PHONE = {
  ...KEEP,
  ...ONE_FOLDER,
  ...BY_PATH,
  path: EVERYTHING,
  mode: 'move' as const,
  subfolders: true,
};

/** One computer: an index that lasts, and an app that runs until it crashes. */
export class Computer {
  readonly index: Index;
  readonly settings = { ...DEFAULT_SETTINGS };
  readonly copyList: MemoryCopyList;
  /** By phone: the last run, and what the person allowed it. */
  readonly lastRuns = new Map<number, { id: string; permit: Permit }>();
  readonly #world: World;
  #app: { engine: Engine; injector: FaultInjector } | undefined;

  constructor(world: World, index: Index) {
    this.#world = world;
    this.index = index;
    this.copyList = new MemoryCopyList(world.disks);
    this.loseIndex();
  }

  /** The person links the same albums again. */
  loseIndex() {
    this.#app = undefined;
    this.lastRuns.clear();
    this.index.sqlite.exec(EMPTY_INDEX);
    this.linkAlbums();
  }

  linkAlbums() {
    const { reach } = this.#world;
    const modeFolders = SUBFOLDERS.slice(0, 3);
    const rule = reach === 'subfolders' && { subfolders: true, modeFolders };
    for (const [phone, { info }] of this.#world.phones.entries()) {
      for (const [album, path] of LINKED.entries()) {
        const [libraryAlbum, mode] = [path.replace(/.*\//, ''), this.#world.modes[phone][album]];
        this.index.albums.put({
          phoneId: info.id,
          path,
          libraryAlbum,
          mode,
          previews: mode === 'mirror' && this.#world.carriesPreviews,
          ...KEEP,
          ...ONE_FOLDER,
          ...rule,
        });
      }
      if (reach === 'everything') this.index.albums.put({ phoneId: info.id, ...WHOLE_PHONE, modeFolders });
    }
  }

  /** Resolves with undefined if the app crashed, or refused as it is allowed to. Anything else is a bug. */
  async use<T>(phone: number, trouble: Trouble, work: (engine: Engine, phone: Phone) => Promise<T>) {
    const { engine, injector } = this.#app ?? this.#start();
    try {
      const [device, quirks] = [this.#world.phones[phone], this.#world.overMtp[phone]];
      return await injector.connect(device, trouble, (connected) =>
        work(engine, quirks ? overMtp(device, quirks, connected) : connected),
      );
    } catch (error) {
      if (error instanceof AlbumenError) return undefined;
      throw error;
    } finally {
      if (injector.crashed) this.#app = undefined;
    }
  }

  #start() {
    const world = this.#world;
    const injector = new FaultInjector(world, this === world.computers[0]);
    this.index.activity.markInterrupted();
    const engine = createEngine({
      index: this.index,
      library: injector.library,
      media: world.media,
      sources: world.sources,
      copyList: this.copyList,
      phoneTests: recordsInMemory(),
      settings: () => this.settings,
    });
    this.#app = { engine, injector };
    return this.#app;
  }
}
