import { AlbumenError } from '../../../shared/errors.ts';
import type { Chore, ChoreResult, Problem } from '../../../shared/ipc/library.ts';
import type { Photo } from '../../../shared/photo.ts';
import { CHORE_LABELS } from '../../../shared/run-words.ts';
import type { LibraryChoice } from '../home/home.ts';
import type { App } from '../service.ts';

type Report = (done: number, total: number) => void;

function resultOf(count: number, size: number, problems: Problem[]): ChoreResult {
  return { count, size, failed: problems.length, problems: problems.slice(0, 100) };
}

/**
 * Long passes over the library, one at a time. They go on when the person looks at another screen.
 * One that is stopped resolves with null.
 */
export class Chores {
  current: Chore | null = null;
  readonly #app: App;
  readonly #latest = new Map<Chore['kind'], Chore>();
  #stopping = new AbortController();

  constructor(app: App) {
    this.#app = app;
  }

  latest(kind: Chore['kind']): Chore | null {
    return this.#latest.get(kind) ?? null;
  }

  verify(): Promise<ChoreResult | null> {
    return this.#stoppable('verify', async (report, signal) => {
      const { library } = await this.#app.engine();
      const { checked, size, damaged } = await library.verify((done, total) => {
        signal.throwIfAborted();
        report(done, total);
      });
      this.#app.home.upkeep.note({ verifiedAt: Date.now() });
      this.#app.libraryChanged();
      return resultOf(checked, size, damaged);
    });
  }

  /** These photos, or else all. */
  async export(dir: string, photos?: Photo[]): Promise<ChoreResult> {
    return this.#run('export', async (report) => {
      const { exportPhotos } = await import('../../library/export.ts');
      const engine = await this.#app.engine();
      const chosen = photos ?? (await engine.photos());
      const { exported, size, failed, stopped } = await exportPhotos(engine.library, chosen, dir, report);
      if (stopped) throw stopped;
      return resultOf(exported, size, failed);
    });
  }

  /** In a folder that the person has just chosen: the only time that an empty one is filled. */
  startCopy(folder: string): Promise<ChoreResult | null> {
    return this.#copy(folder, { create: true, thorough: true });
  }

  /** `thorough` also rereads what the copy already holds. */
  updateCopy({ thorough }: { thorough: boolean }): Promise<ChoreResult | null> {
    const { secondCopy } = this.#app.home.settings();
    if (!secondCopy) throw new AlbumenError('misuse', 'There is no second copy.', 'Choose a folder for it.');
    return this.#copy(secondCopy, { create: false, thorough });
  }

  /** Begins once the engine has `closed`. */
  changeLibrary(choice: LibraryChoice, closed: Promise<unknown>): Promise<ChoreResult | null> {
    return this.#stoppable('carry', async (onProgress, signal) => {
      this.#latest.delete('verify');
      this.#latest.delete('copy');
      await closed;
      const { copied, size, stranded } = await this.#app.home.changeLibrary(choice, { onProgress, signal });
      return resultOf(copied, size, stranded);
    });
  }

  stop(): void {
    this.#stopping.abort();
  }

  assertIdle(): void {
    if (!this.current) return;
    const message = `The library is busy: ${CHORE_LABELS[this.current.kind].toLowerCase()}.`;
    throw new AlbumenError('busy', message, 'Wait for that to finish. Settings shows how far it is.');
  }

  #copy(copy: string, options: { create: boolean; thorough: boolean }): Promise<ChoreResult | null> {
    const app = this.#app;
    return this.#stoppable('copy', async (report, signal) => {
      if (app.home.libraryLocation().onServer) {
        const advice =
          'Its operator can back it up with "albumen server backup", or with Immich’s own tools.';
        throw new AlbumenError('misuse', 'This library is on a server.', advice);
      }
      const { keepSecondCopy } = await import('../../library/local/second-copy.ts');
      const { id: libraryId, location: library } = (await app.engine()).library;
      let unsaved = options.create;
      /** Once the folder has been accepted, so that a first copy cut short is finished later. */
      const remember = (): void => {
        if (!unsaved) return;
        unsaved = false;
        app.home.saveSettings({ secondCopy: copy });
        app.home.upkeep.note({ copiedAt: undefined });
        app.changed('app', 'library');
      };
      const onProgress: Report = (done, total) => {
        remember();
        report(done, total);
      };
      const began = Date.now();
      const done = await keepSecondCopy({ library, libraryId, copy, ...options, signal, onProgress });
      remember();
      if (options.thorough) app.home.upkeep.note({ copyVerifiedAt: began });
      if (done.failed.length === 0) app.home.upkeep.note({ copiedAt: began });
      return resultOf(done.copied, done.copiedSize, done.failed);
    });
  }

  async #stoppable(
    kind: Chore['kind'],
    work: (report: Report, signal: AbortSignal) => Promise<ChoreResult>,
  ): Promise<ChoreResult | null> {
    this.assertIdle();
    this.#stopping = new AbortController();
    const { signal } = this.#stopping;
    try {
      return await this.#run(kind, (report) => work(report, signal));
    } catch (error) {
      if (signal.aborted) return null;
      throw error;
    }
  }

  async #run(kind: Chore['kind'], work: (report: Report) => Promise<ChoreResult>): Promise<ChoreResult> {
    this.assertIdle();
    const chore: Chore = { kind, done: 0, total: 0, result: null };
    this.current = chore;
    this.#latest.set(kind, chore);
    this.#app.changed('chore');
    try {
      chore.result = await work((done, total) => Object.assign(chore, { done, total }));
      const { count, failed } = chore.result;
      this.#app.log.write('info', `${CHORE_LABELS[kind]}: ${count} done, ${failed} failed.`);
      return chore.result;
    } catch (error) {
      this.#latest.delete(kind);
      throw error;
    } finally {
      this.current = null;
      this.#app.changed('chore', 'library');
    }
  }
}
