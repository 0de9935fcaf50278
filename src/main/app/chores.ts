import { AlbumenError } from '../../shared/errors.ts';
import type { Chore } from '../../shared/ipc/app.ts';
import type { Photo } from '../../shared/photo.ts';
import { exportPhotos } from '../library/export.ts';
import type { Engine } from '../sync/engine.ts';
import type { App } from './app.ts';

type Result = NonNullable<Chore['result']>;
type Report = (done: number, total: number) => void;

function resultOf(count: number, size: number, problems: Result['problems']): Result {
  return { count, size, failed: problems.length, problems: problems.slice(0, 100) };
}

/** Long passes over the library, one at a time. They go on when the person looks at another screen. */
export class Chores {
  latest: Chore | null = null;
  readonly #app: App;

  constructor(app: App) {
    this.#app = app;
  }

  get busy(): boolean {
    return this.latest?.result === null;
  }

  async verify(): Promise<void> {
    await this.#run('verify', async (engine, report) => {
      const { checked, size, damaged } = await engine.library.verify(report);
      return resultOf(checked, size, damaged);
    });
    this.#app.libraryChanged();
  }

  export(dir: string, photos?: Photo[]): Promise<void> {
    return this.#run('export', async (engine, report) => {
      const { exported, size, failed } = await exportPhotos(
        engine.library,
        photos ?? (await engine.photos()),
        dir,
        report,
      );
      return resultOf(exported, size, failed);
    });
  }

  async #run(kind: Chore['kind'], work: (engine: Engine, report: Report) => Promise<Result>): Promise<void> {
    if (this.busy) {
      throw new AlbumenError('busy', 'The library is already being read.', 'Wait for that to finish.');
    }
    const chore: Chore = { kind, done: 0, total: 0, result: null };
    this.latest = chore;
    this.#app.changed('chore');
    try {
      chore.result = await work(await this.#app.engine(), (done, total) =>
        Object.assign(chore, { done, total }),
      );
    } catch (error) {
      this.latest = null;
      throw error;
    } finally {
      this.#app.changed('chore');
    }
  }
}
