import { tuneHeapForStreaming } from '../../common/streaming-heap.ts';
import { AlbumenError } from '../../shared/errors.ts';
import type { ActiveRun } from '../../shared/ipc/runs.ts';
import type { Review } from '../../shared/plan.ts';
import type { Engine, Plan, Run } from '../sync/engine.ts';
import type { Phone } from '../sync/phone.ts';
import type { App } from './service.ts';

type Work<Result> = (engine: Engine, phone: Phone) => Result | Promise<Result>;

/** The run under way on each phone. */
export class Runs {
  readonly #app: App;
  readonly #running = new Map<string, Run>();

  constructor(app: App) {
    this.#app = app;
  }

  /** When the run ends, plans are forgotten and the window is told. */
  apply(plan: Plan, review: Review): Promise<Run> {
    return this.#start(plan.phoneId, (engine, phone) => engine.apply(phone, plan, review));
  }

  carryOn(runId: string): Promise<Run> {
    const { phoneId } = this.#app.home.activity.run(runId);
    return this.#start(phoneId, (engine, phone) => engine.resume(phone, runId));
  }

  active(): ActiveRun[] {
    return [...this.#running].map(([phoneId, run]) => ({ ...run.progress(), phoneId }));
  }

  /** A run that has just ended needs no telling. */
  control(runId: string, action: 'pause' | 'resume' | 'cancel'): void {
    for (const run of this.#running.values()) if (run.id === runId) run[action]();
  }

  isBusy(phoneId: string): boolean {
    return this.#running.has(phoneId);
  }

  assertIdle(phoneId: string): void {
    if (!this.isBusy(phoneId)) return;
    throw new AlbumenError('busy', 'This phone is still syncing.', 'Wait for it to finish, or cancel it.');
  }

  /** Resolves once the phone has no run. */
  async idle(phoneId: string): Promise<void> {
    await this.#running.get(phoneId)?.finished;
  }

  /** Does the work once the phone's run, if it has one, has ended. */
  async whenIdle<Result>(phoneId: string, work: Work<Result>): Promise<Result> {
    await this.idle(phoneId);
    const engine = await this.#app.engine();
    return this.#app.phones.use(phoneId, (phone) => work(engine, phone));
  }

  async #start(phoneId: string, begin: Work<Run>): Promise<Run> {
    this.assertIdle(phoneId);
    return this.whenIdle(phoneId, async (engine, phone) => {
      tuneHeapForStreaming();
      const run = await begin(engine, phone);
      const ended = (): void => {
        this.#running.delete(phoneId);
        this.#app.phones.forgetAlbums(phoneId);
        this.#app.libraryChanged();
      };
      this.#running.set(phoneId, run);
      run.finished.then((summary) => {
        ended();
        this.#app.events.emit('runEnded', summary);
      }, ended);
      this.#app.changed('runs');
      return run;
    });
  }
}
