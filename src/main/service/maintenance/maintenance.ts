import { AlbumenError } from '../../../shared/errors.ts';
import type { Problem, Task, TaskResult } from '../../../shared/ipc/library.ts';
import type { Verification } from '../../../shared/library.ts';
import type { Photo } from '../../../shared/photo.ts';
import { TASK_LABELS } from '../../../shared/run-words.ts';
import type { Engine } from '../../sync/engine.ts';
import type { Events } from '../events.ts';
import type { LibraryChoice } from '../home/change-library.ts';
import type { ProgressOptions } from '../home/copy-originals.ts';
import type { Log } from '../log.ts';
import type { Session } from '../session.ts';

type Report = (done: number, total: number) => void;

function resultOf(count: number, size: number, problems: Problem[]): TaskResult {
  return { count, size, failed: problems.length, problems: problems.slice(0, 100) };
}

export interface ChangeOptions extends ProgressOptions {
  /** Hears of all of them, where the result holds the first hundred. */
  onStranded?(stranded: Problem[]): void;
}

interface Parts {
  events: Events;
  log: Log;
  session: Session;
}

/**
 * Long passes over the library, one at a time. They go on when the person opens another screen.
 * One that is stopped resolves with null.
 */
export class Maintenance {
  current: Task | null = null;
  readonly #parts: Parts;
  readonly #latest = new Map<Task['kind'], Task>();
  #stopping = new AbortController();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  latest(kind: Task['kind']): Task | null {
    return this.#latest.get(kind) ?? null;
  }

  verify(): Promise<TaskResult | null> {
    return this.#stoppable('verify', async (report, signal) => {
      const { checked, size, damaged } = await this.verifyNow(
        await this.#parts.session.engine(),
        (done, total) => {
          signal.throwIfAborted();
          report(done, total);
        },
      );
      return resultOf(checked, size, damaged);
    });
  }

  /** Beside any task, for a caller that shows the progress itself. */
  async verifyNow({ library }: Engine, report: Report): Promise<Verification> {
    const verification = await library.verify(report);
    this.#parts.session.home.maintenanceTimes.save({ verifiedAt: Date.now() });
    this.#parts.events.libraryChanged();
    return verification;
  }

  /** These photos, or else all. */
  async export(dir: string, photos?: Photo[]): Promise<TaskResult> {
    return this.#run('export', async (report) => {
      const { exportPhotos } = await import('../../library/export.ts');
      const engine = await this.#parts.session.engine();
      const chosen = photos ?? (await engine.photos());
      const { exported, size, failed, stopped } = await exportPhotos(engine.library, chosen, dir, report);
      if (stopped) throw stopped;
      return resultOf(exported, size, failed);
    });
  }

  /** In a folder that the person has just chosen: the only time that an empty one is filled. */
  startCopy(folder: string): Promise<TaskResult | null> {
    return this.#copy(folder, { create: true, thorough: true });
  }

  /** `thorough` also rereads what the copy already holds. */
  updateCopy({ thorough }: { thorough: boolean }): Promise<TaskResult | null> {
    const { secondCopy } = this.#parts.session.home.settings();
    if (!secondCopy) throw new AlbumenError('misuse', 'There is no second copy.', 'Choose a folder for it.');
    return this.#copy(secondCopy, { create: false, thorough });
  }

  /** Stops updating the second copy, and leaves it where it is. */
  dropCopy(): void {
    this.#parts.session.saveSettings({ secondCopy: null });
  }

  /** Begins once the engine has `closed`. */
  changeLibrary(
    choice: LibraryChoice,
    closed: Promise<unknown>,
    caller: ChangeOptions = {},
  ): Promise<TaskResult | null> {
    return this.#stoppable('change-library', async (report, signal) => {
      this.#latest.delete('verify');
      this.#latest.delete('copy');
      await closed;
      const { copied, size, stranded } = await this.#parts.session.home.changeLibrary(choice, {
        onProgress(done, total) {
          report(done, total);
          caller.onProgress?.(done, total);
        },
        signal: AbortSignal.any([signal, caller.signal ?? signal]),
      });
      caller.onStranded?.(stranded);
      return resultOf(copied, size, stranded);
    });
  }

  stop(): void {
    this.#stopping.abort();
  }

  assertIdle(): void {
    if (!this.current) return;
    const message = `The library is busy: ${TASK_LABELS[this.current.kind].toLowerCase()}.`;
    throw new AlbumenError('busy', message, 'Wait for that to finish. Settings shows how far it is.');
  }

  #copy(copy: string, options: { create: boolean; thorough: boolean }): Promise<TaskResult | null> {
    const { events, session } = this.#parts;
    return this.#stoppable('copy', async (report, signal) => {
      if (session.home.libraryLocation().onServer) {
        const advice =
          'Its operator can back it up with "albumen server backup", or with Immich’s own tools.';
        throw new AlbumenError('misuse', 'This library is on a server.', advice);
      }
      const { keepSecondCopy } = await import('../../library/local/second-copy.ts');
      const { id: libraryId, location: library } = (await session.engine()).library;
      let unsaved = options.create;
      /** Once the folder has been accepted, so that a first copy cut short is finished later. */
      const remember = (): void => {
        if (!unsaved) return;
        unsaved = false;
        session.home.saveSettings({ secondCopy: copy });
        session.home.maintenanceTimes.save({ copiedAt: undefined });
        events.changed('app', 'library');
      };
      const onProgress: Report = (done, total) => {
        remember();
        report(done, total);
      };
      const began = Date.now();
      const done = await keepSecondCopy({ library, libraryId, copy, ...options, signal, onProgress });
      remember();
      if (options.thorough) session.home.maintenanceTimes.save({ copyVerifiedAt: began });
      if (done.failed.length === 0) session.home.maintenanceTimes.save({ copiedAt: began });
      return resultOf(done.copied, done.copiedSize, done.failed);
    });
  }

  async #stoppable(
    kind: Task['kind'],
    work: (report: Report, signal: AbortSignal) => Promise<TaskResult>,
  ): Promise<TaskResult | null> {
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

  async #run(kind: Task['kind'], work: (report: Report) => Promise<TaskResult>): Promise<TaskResult> {
    this.assertIdle();
    const task: Task = { kind, done: 0, total: 0, result: null };
    this.current = task;
    this.#latest.set(kind, task);
    this.#parts.events.changed('task');
    try {
      task.result = await work((done, total) => Object.assign(task, { done, total }));
      const { count, failed } = task.result;
      this.#parts.log.write('info', `${TASK_LABELS[kind]}: ${count} done, ${failed} failed.`);
      return task.result;
    } catch (error) {
      this.#latest.delete(kind);
      throw error;
    } finally {
      this.current = null;
      this.#parts.events.changed('task', 'library');
    }
  }
}
