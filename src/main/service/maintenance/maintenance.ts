import { isEmpty } from '../../../shared/albums-folder.ts';
import { AlbumenError } from '../../../shared/errors.ts';
import type { Problem, Task, TaskResult } from '../../../shared/ipc/library.ts';
import type { Verified } from '../../../shared/library.ts';
import { TASK_LABELS } from '../../../shared/run-words.ts';
import type { ExportContents } from '../../sync/album-tree.ts';
import type { Engine } from '../../sync/engine.ts';
import type { LibraryChoice } from '../home/change-library.ts';
import type { ProgressOptions } from '../home/copy-originals.ts';
import { type Core, Part } from '../part.ts';

type Report = (done: number, total: number) => void;

export function resultOf(count: number, size: number, problems: Problem[]): TaskResult {
  return { count, size, failed: problems.length, problems: problems.slice(0, 100) };
}

export interface ChangeOptions extends ProgressOptions {
  /** Hears of all of them, where the result holds the first hundred. */
  onNotCopied?(notCopied: Problem[]): void;
}

/**
 * Long passes over the library, one at a time. They go on when the person opens another screen.
 * One that is stopped resolves with null.
 */
export class Maintenance extends Part {
  current: Task | null = null;
  readonly #latest = new Map<Task['kind'], Task>();
  /** The versions that were on record as damaged when each task ended. */
  readonly #damagedThen = new WeakMap<Task, Set<string>>();
  /** All that the latest check found, of which its result holds the first hundred. */
  #found: Verified['damaged'] = [];
  #stopping = new AbortController();

  constructor(parts: Core) {
    super(parts);
    parts.events.on('libraryClosing', () => this.forget('verify', 'export', 'copy'));
  }

  latest(kind: Task['kind']): Task | null {
    return this.#latest.get(kind) ?? null;
  }

  /** The latest, with only as much of its result as still holds. */
  async standing(kind: Task['kind']): Promise<Task | null> {
    const task = this.latest(kind);
    const then = task && this.#damagedThen.get(task);
    if (!task?.result || !then) return task;
    const now = await this.#damaged();
    if (now?.symmetricDifference(then).size === 0) return task;
    if (kind !== 'verify' || !now?.isSubsetOf(then)) return null;
    const mended = then.difference(now);
    const left = this.#found.filter(({ versionId }) => !mended.has(versionId));
    const { count, size } = task.result;
    return left.length > 0 ? { ...task, result: { ...task.result, ...resultOf(count, size, left) } } : null;
  }

  /** Drops their results. One that is under way stays. */
  forget(...kinds: Task['kind'][]): void {
    for (const kind of kinds) if (this.latest(kind)?.result) this.#latest.delete(kind);
  }

  verify(): Promise<TaskResult | null> {
    return this.stoppable('verify', async (report, signal) => {
      const { checked, size, damaged, advice } = await this.verifyNow(
        await this.parts.session.engine(),
        (done, total) => {
          signal.throwIfAborted();
          report(done, total);
        },
      );
      this.#found = damaged;
      return { ...resultOf(checked, size, damaged), ...(advice && { advice }) };
    });
  }

  /** Beside any task, for a caller that shows the progress itself. */
  async verifyNow(engine: Engine, report: Report): Promise<Verified> {
    const albumsFolder = await engine.albumsFolder.takeIn({ thorough: true });
    const verification = await engine.library.verify(report);
    this.parts.session.home.maintenanceTimes.save({ verifiedAt: Date.now() });
    this.forget('verify');
    this.parts.events.libraryChanged();
    return isEmpty(albumsFolder) ? verification : { ...verification, albumsFolder };
  }

  /** These photos, or else all. */
  async export(dir: string, contents?: ExportContents): Promise<TaskResult> {
    return this.#run(
      contents ? 'export-some' : 'export',
      async (report) => {
        const { exportPhotos } = await import('../../library/export.ts');
        const engine = await this.parts.session.engine();
        const { photos, albums } = contents ?? (await engine.contents());
        const { exported, size, failed, stopped } = await exportPhotos(
          engine.library,
          photos,
          dir,
          report,
          albums,
          await engine.catalogue(),
        );
        if (stopped) throw stopped;
        return resultOf(exported, size, failed);
      },
      dir,
    );
  }

  /** Begins once the engine has `closed`. */
  changeLibrary(
    choice: LibraryChoice,
    closed: Promise<unknown>,
    caller: ChangeOptions = {},
  ): Promise<TaskResult | null> {
    return this.stoppable('change-library', async (report, signal) => {
      await closed;
      const { copied, size, notCopied } = await this.parts.session.home.changeLibrary(choice, {
        onProgress(done, total) {
          report(done, total);
          caller.onProgress?.(done, total);
        },
        signal: AbortSignal.any([signal, caller.signal ?? signal]),
      });
      caller.onNotCopied?.(notCopied);
      return resultOf(copied, size, notCopied);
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

  async stoppable(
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

  /** Undefined if the library cannot say. */
  async #damaged(): Promise<Set<string> | undefined> {
    const asked = this.parts.session.engine().then((engine) => engine.repair.damaged());
    return asked.then(
      (copies) => new Set(copies.map(({ version }) => version.id)),
      () => undefined,
    );
  }

  async #run(
    kind: Task['kind'],
    work: (report: Report) => Promise<TaskResult>,
    dir?: string,
  ): Promise<TaskResult> {
    this.assertIdle();
    const task: Task = { kind, done: 0, total: 0, result: null, dir };
    this.current = task;
    this.#latest.set(kind, task);
    this.parts.events.changed('task');
    try {
      const result = await work((done, total) => Object.assign(task, { done, total }));
      const { count, failed } = result;
      const restsOnDamage = kind === 'verify' || (failed > 0 && (kind === 'export' || kind === 'copy'));
      const damaged = restsOnDamage && (await this.#damaged());
      if (damaged) this.#damagedThen.set(task, damaged);
      Object.assign(task, { result, endedAt: Date.now() });
      this.parts.log.write('info', `${TASK_LABELS[kind]}: ${count} done, ${failed} failed.`);
      return result;
    } catch (error) {
      this.#latest.delete(kind);
      throw error;
    } finally {
      this.current = null;
      this.parts.events.changed('task', 'library');
    }
  }
}
