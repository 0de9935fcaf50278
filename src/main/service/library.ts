import type { AlbumsMode } from '../../shared/albums-mode.ts';
import type { LibraryFacts, ServerHealth, ServerTest, TaskResult } from '../../shared/ipc/library.ts';
import { headOf } from '../../shared/photo.ts';
import type { Rebuilt } from '../../shared/rebuilt.ts';
import type { Engine } from '../sync/engine.ts';
import type { LibraryChoice } from './home/change-library.ts';
import type { ProgressOptions } from './home/copy-originals.ts';
import { serverUrl } from './home/location.ts';
import type { Server } from './home/servers.ts';
import { tally } from './lists.ts';
import type { ChangeOptions, Maintenance } from './maintenance/maintenance.ts';
import { Part } from './part.ts';

/** Which library is in use, and its own settings. */
export class LibraryAdmin extends Part<{ maintenance: Maintenance }> {
  async facts(): Promise<LibraryFacts> {
    const { session } = this.parts;
    const { albumsModeOf } = await import('./home/albums-mode.ts');
    const engine = await session.engine();
    const { verifiedAt = null } = session.home.maintenanceTimes.read();
    return {
      ...tally((await engine.photos()).map(headOf)),
      retention: await engine.library.retention(),
      purges: engine.library.capabilities.purges,
      makesPosters: engine.media.makesPosters,
      albumsMode: albumsModeOf(session.home),
      tokenPlace: session.home.tokenPlace(),
      verifiedAt,
    };
  }

  async health(): Promise<ServerHealth | null> {
    const { home } = this.parts.session;
    const { location, onServer } = home.libraryLocation();
    if (!onServer) return null;
    return (await import('./home/servers.ts')).healthOf({ url: location, token: await home.token() });
  }

  async testServer({ url, token }: Server): Promise<ServerTest> {
    this.parts.log.hide(token);
    return (await import('./home/servers.ts')).testServer({ url: serverUrl(url), token });
  }

  async setRetention(days: number | null): Promise<void> {
    await (await this.parts.session.engine()).library.setRetention(days);
    this.parts.events.changed();
  }

  async setAlbumsMode(mode: AlbumsMode): Promise<void> {
    const { setAlbumsMode } = await import('./home/albums-mode.ts');
    await setAlbumsMode((await this.parts.session.engine()).library, mode);
    this.parts.events.changed();
  }

  async reopen(options?: { accept?: boolean }): Promise<Engine> {
    void this.#close();
    return this.#open(options);
  }

  async takeOver(): Promise<Engine> {
    const { takeOverFolder } = await import('./home/take-over.ts');
    takeOverFolder(this.parts.session.home.libraryLocation().location);
    return this.reopen();
  }

  async rebuild(options?: Pick<ProgressOptions, 'onProgress'>): Promise<Rebuilt> {
    const { session } = this.parts;
    const rebuilding = this.#close().then(() => session.home.rebuildLibrary(options));
    session.openLibraryAfter(rebuilding);
    const rebuilt = await rebuilding;
    await this.#open();
    return rebuilt;
  }

  /** Whoever asks for the engine meanwhile waits, and gets whichever library is in use at the end. */
  async change(choice: LibraryChoice, options?: ChangeOptions): Promise<TaskResult | null> {
    const { events, log, session, maintenance } = this.parts;
    log.hide(choice.token);
    const changing = maintenance.changeLibrary(choice, this.#close(), options);
    session.openLibraryAfter(changing);
    try {
      const result = await changing;
      session.ignoresProblems = result !== null && result.failed > 0 && !choice.leaveBehind;
      if (result && !session.ignoresProblems) session.setProblem(null);
      return result;
    } finally {
      events.changed();
    }
  }

  #open(options?: { accept?: boolean }): Promise<Engine> {
    return this.parts.session.engine(options).finally(() => this.parts.events.changed());
  }

  #close(): Promise<unknown> {
    const { session, activeRuns, maintenance } = this.parts;
    maintenance.assertIdle();
    activeRuns.assertAllIdle();
    session.ignoresProblems = false;
    return session.closeEngine();
  }
}
