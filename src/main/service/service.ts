import { EventEmitter } from 'node:events';
import { AlbumenError } from '../../shared/errors.ts';
import type { Status } from '../../shared/ipc/app.ts';
import type { Failure } from '../../shared/ipc/call.ts';
import type { Topic } from '../../shared/ipc/contract.ts';
import type { ChoreResult } from '../../shared/ipc/library.ts';
import type { Rebuilt } from '../../shared/rebuilt.ts';
import type { Summary } from '../../shared/run.ts';
import type { Engine } from '../sync/engine.ts';
import type { Desktop, Notice } from './desktop.ts';
import { failureOf } from './failure.ts';
import { Gallery } from './gallery/gallery.ts';
import { homeFolder, logFileIn } from './home/folder.ts';
import { type Home, type LibraryChoice, openHome } from './home/home.ts';
import { Log } from './log.ts';
import { Chores } from './maintenance/maintenance.ts';
import { Phones } from './phones.ts';
import { Pictures } from './pictures/pictures.ts';
import { Plans } from './plans.ts';
import { SharedWork } from './promise-cache.ts';
import { Reviews } from './reviews/reviews.ts';
import { Runs } from './runs.ts';
import { LastSafety } from './status/safety-cache.ts';
import { Looks } from './status/snapshots.ts';

export interface AppOptions {
  /** Where pictures are cached. */
  cacheDir: string;
  desktop: Desktop;
}

interface Events {
  /** The home has opened. */
  opened: [];
  /** The page has drawn all that needs no library. */
  shown: [];
  changed: [topics: Topic[]];
  /** Plugged in or unlocked, or found so at the start. */
  phoneReady: [phoneId: string];
  runEnded: [summary: Summary];
}

/** What the window has open. The home and the library open on first use, so a failure can be retried. */
export class App {
  readonly events = new EventEmitter<Events>();
  readonly log = new Log(logFileIn(homeFolder()));
  readonly phones = new Phones(this);
  readonly plans = new Plans(this);
  readonly reviews = new Reviews(this);
  readonly runs = new Runs(this);
  readonly chores = new Chores(this);
  readonly gallery = new Gallery(this);
  readonly looks = new Looks(this);
  readonly lastSafety = new LastSafety(this);
  readonly pictures: Pictures;

  readonly #options: AppOptions;
  readonly #engine = new SharedWork<Engine>();
  #engineMayOpen: Promise<unknown> = Promise.resolve();
  #home: Home | undefined;
  /** Stands until `status` is asked for, since each try at a home in use holds this thread for a second. */
  #homeFailure: unknown;
  #problem: Failure | null = null;
  /** The page is asking whether to leave originals behind, and must not be taken to another screen. */
  #asking = false;
  #closing = false;

  constructor(options: AppOptions) {
    this.#options = options;
    this.log.hide(process.env.ALBUMEN_TOKEN?.trim());
    this.pictures = new Pictures(this, options.cacheDir);
  }

  get desktop(): Desktop {
    return this.#options.desktop;
  }

  get home(): Home {
    if (!this.#home) {
      if (this.#homeFailure) throw this.#homeFailure;
      try {
        this.#home = openHome('write', homeFolder(), this.desktop);
      } catch (error) {
        this.#homeFailure = error;
        throw error;
      }
      const { rebuilt } = this.#home;
      if (rebuilt) {
        this.log.write('warn', rebuilt);
        this.notify({ title: 'Check your albums', body: rebuilt, leadsTo: { screen: 'home' } });
      }
      this.events.emit('opened');
    }
    return this.#home;
  }

  get isOpen(): boolean {
    return this.#home !== undefined && !this.#closing;
  }

  engine(): Promise<Engine> {
    return this.#engine.get('engine', async () => {
      await this.#engineMayOpen;
      if (this.#closing) throw new AlbumenError('busy', 'Albumen is closing.', 'Open it again to go on.');
      if (this.home.libraryLocation().onServer) this.log.hide(await this.home.token().catch(() => undefined));
      const opening = this.home.openEngine();
      this.setProblem(await opening.then(() => null, failureOf));
      return opening;
    });
  }

  /** Opening a large library holds this thread for seconds. Whoever asks for it waits for this first. */
  openLibraryAfter(first: Promise<unknown>): void {
    this.#engineMayOpen = Promise.allSettled([this.#engineMayOpen, first]);
  }

  /** Tells the window which topics to ask about again; with none, all of them. */
  changed(...topics: Topic[]): void {
    if (this.#closing) return;
    this.events.emit('changed', topics);
    void this.desktop.changed(topics);
  }

  /** After anything but a run changes the library or a phone: every plan is out of date. */
  libraryChanged(): void {
    this.plans.forget();
    this.changed();
  }

  /** Someone who has already used the command line needs no introduction. */
  get needsGuide(): boolean {
    return !this.home.settings().guideSeen && this.home.albums.phones().length === 0;
  }

  /** Does not open the library, which may be large or far away. The page is told if its first use fails. */
  status(): Status {
    this.#homeFailure = undefined;
    const guide = this.needsGuide;
    const problem = guide ? null : this.#problem;
    return { settings: this.home.settings(), library: this.home.libraryLocation(), guide, problem };
  }

  /** When the whole library was last reread. */
  get verifiedAt(): number | null {
    return this.home.upkeep.times().verifiedAt ?? null;
  }

  notify(notice: Notice): void {
    if (this.isOpen && this.home.settings().notifications) void this.desktop.notify(notice);
  }

  async reopenLibrary(): Promise<void> {
    this.#releaseLibrary();
    await this.engine().finally(() => this.changed());
  }

  async rebuildLibrary(): Promise<Rebuilt> {
    this.#releaseLibrary();
    const rebuilding = this.#engineMayOpen.then(() => this.home.rebuildLibrary());
    this.openLibraryAfter(rebuilding);
    const rebuilt = await rebuilding;
    await this.engine().finally(() => this.changed());
    return rebuilt;
  }

  /** Whoever asks for the engine meanwhile waits, and gets whichever library is in use at the end. */
  async changeLibrary(choice: LibraryChoice): Promise<ChoreResult | null> {
    this.#releaseLibrary();
    const changing = this.chores.changeLibrary(choice, this.#engineMayOpen);
    this.#engineMayOpen = changing.catch(() => {});
    try {
      const result = await changing;
      this.#asking = result !== null && result.failed > 0 && !choice.leaveBehind;
      if (result && !this.#asking) this.#problem = null;
      return result;
    } finally {
      this.changed();
    }
  }

  /** Cancels any run and waits for the files under way. */
  async close(): Promise<void> {
    this.#closing = true;
    this.chores.stop();
    this.#closeEngine();
    await this.#engineMayOpen;
    await this.phones.close();
    this.#home?.close();
  }

  #releaseLibrary(): void {
    this.chores.assertIdle();
    if (this.runs.active().length > 0) {
      throw new AlbumenError('busy', 'A phone is still syncing.', 'Wait for it to finish, or cancel it.');
    }
    this.#asking = false;
    this.plans.forget();
    this.reviews.forget();
    this.#closeEngine();
  }

  setProblem(problem: Failure | null): void {
    if ((problem && this.#asking) || problem?.message === this.#problem?.message) return;
    this.#problem = problem;
    if (problem) this.log.write('warn', problem.message);
    this.changed();
  }

  #closeEngine(): void {
    this.pictures.release();
    this.openLibraryAfter(this.#engine.forget().then(([engine]) => engine?.close()));
  }
}
