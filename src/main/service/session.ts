import { PromiseCache } from '../../common/promise-cache.ts';
import { AlbumenError } from '../../shared/errors.ts';
import type { Status } from '../../shared/ipc/app.ts';
import type { Failure } from '../../shared/ipc/call.ts';
import type { Settings } from '../../shared/settings.ts';
import type { Engine } from '../sync/engine.ts';
import type { Events } from './events.ts';
import { failureOf } from './failure.ts';
import { cloudWarning } from './home/cloud-folders.ts';
import type { Home } from './home/home.ts';
import type { Log } from './log.ts';

interface Parts {
  events: Events;
  log: Log;
  openHome(): Home;
}

/** The home and the engine. Each opens on first use, so a failure can be retried. */
export class Session {
  /** While the page asks whether to leave originals behind, no problem may take it to another screen. */
  ignoresProblems = false;

  readonly #parts: Parts;
  readonly #engine = new PromiseCache<Engine>();
  #engineMayOpen: Promise<unknown> = Promise.resolve();
  #home: Home | undefined;
  /** Kept until `status` is asked for, since each try at a home in use blocks this thread for a second. */
  #homeFailure: unknown;
  #problem: Failure | null = null;
  #closing = false;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  get home(): Home {
    if (this.#home) return this.#home;
    if (this.#homeFailure) throw this.#homeFailure;
    const { events, log, openHome } = this.#parts;
    try {
      this.#home = openHome();
    } catch (error) {
      this.#homeFailure = error;
      throw error;
    }
    const { rebuilt } = this.#home;
    if (rebuilt) {
      log.write('warn', rebuilt);
      events.emit('notice', { title: 'Check your albums', body: rebuilt, leadsTo: { screen: 'home' } });
    }
    events.emit('homeOpened');
    return this.#home;
  }

  get isOpen(): boolean {
    return this.#home !== undefined && !this.#closing;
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
    const library = this.home.libraryLocation();
    const libraryWarning = cloudWarning(library.location);
    return { settings: this.home.settings(), library, libraryWarning, guide, problem };
  }

  saveSettings(patch: Partial<Settings>): void {
    this.home.saveSettings(patch);
    const { copiesBeforeFreeing, freeScreenshots, freeRaws } = patch;
    // These change what a plan holds.
    if ((copiesBeforeFreeing ?? freeScreenshots ?? freeRaws) === undefined) this.#parts.events.changed('app');
    else this.#parts.events.libraryChanged();
  }

  /** The options count only if this call is the one that opens it. */
  engine(options?: { accept?: boolean }): Promise<Engine> {
    return this.#engine.get('engine', async () => {
      await this.#engineMayOpen;
      if (this.#closing) throw new AlbumenError('busy', 'Albumen is closing.', 'Open it again to go on.');
      const { home } = this;
      if (home.libraryLocation().onServer) this.#parts.log.hide(await home.token().catch(() => undefined));
      const opening = home.openEngine(options);
      this.setProblem(await opening.then(() => null, failureOf));
      return opening;
    });
  }

  /** Reports a change after a failure too: part may be done, or the front's list was out of date. */
  async modifyLibrary<Result>(work: (engine: Engine) => Promise<Result>): Promise<Result> {
    try {
      return await work(await this.engine());
    } finally {
      this.#parts.events.libraryChanged();
    }
  }

  /** Opening a large library blocks this thread for seconds. Whoever asks for it waits for this first. */
  openLibraryAfter(first: Promise<unknown>): void {
    this.#engineMayOpen = Promise.allSettled([this.#engineMayOpen, first]);
  }

  /** Cancels any run and waits for the files under way. The next use opens the engine again. */
  closeEngine(): Promise<unknown> {
    this.#parts.events.emit('libraryClosing');
    this.openLibraryAfter(this.#engine.forget().then(([engine]) => engine?.close()));
    return this.#engineMayOpen;
  }

  setProblem(problem: Failure | null): void {
    if ((problem && this.ignoresProblems) || problem?.message === this.#problem?.message) return;
    this.#problem = problem;
    if (problem) this.#parts.log.write('warn', problem.message);
    this.#parts.events.changed();
  }

  /** Closes the engine for good, then whatever else uses the home, then the home. */
  async close(closeOthers: () => Promise<void>): Promise<void> {
    this.#closing = true;
    await this.closeEngine();
    await closeOthers();
    this.#home?.close();
  }
}
