import { tuneHeap } from '../../common/heap.ts';
import { canResume } from '../../shared/ipc/run-state.ts';
import type { Review } from '../../shared/plan.ts';
import type { Summary } from '../../shared/run.ts';
import type { Engine, Plan, Run } from '../sync/engine.ts';
import type { Phone } from '../sync/phone.ts';
import { Part } from './part.ts';
import type { Phones } from './phones.ts';

type Work<Result> = (engine: Engine, phone: Phone) => Result | Promise<Result>;

/** Starts and controls runs, one at a time on each phone. */
export class Runs extends Part<{ phones: Phones }> {
  /** Runs on a command's connection, which the window's cannot replace. */
  readonly #ofCommands = new WeakSet<Run>();

  /** On the window's connection to the phone, unless given the caller's `own`. */
  apply(plan: Plan, review: Review, own?: Phone): Promise<Run> {
    return this.#start(plan.phoneId, (engine, phone) => engine.apply(phone, plan, review), own);
  }

  /** Starts a run of the jobs that a stopped or interrupted one left open. */
  async resume(runId: string): Promise<Run> {
    const { phoneId } = this.parts.session.home.activity.run(runId);
    await this.parts.phones.reconnect(phoneId);
    return this.#start(phoneId, (engine, phone) => engine.resume(phone, runId));
  }

  /** The phone's latest run, if it can be resumed. */
  unfinished(phoneId: string): Summary | null {
    const latest = this.#latest(phoneId);
    return latest && canResume(latest) && !this.#hasChangedKind(phoneId) ? latest : null;
  }

  /** What a person took out of the phone's latest run, if that did not finish. */
  stillUnticked(phoneId: string): string[] {
    const latest = this.#latest(phoneId);
    return latest && latest.state !== 'finished' ? this.parts.session.home.activity.unticked(latest.id) : [];
  }

  /** Does nothing to a run that has just ended. */
  async control(runId: string, action: 'pause' | 'resume' | 'cancel'): Promise<void> {
    const { activeRuns, phones, events } = this.parts;
    for (const [phoneId, run] of activeRuns) {
      if (run.id !== runId) continue;
      // The phone may have been unplugged during the pause.
      if (action === 'resume' && !this.#ofCommands.has(run)) run.resume(await phones.reconnect(phoneId));
      else run[action]();
    }
    events.changed('runs');
  }

  /** A person says that the album's files are really gone, so their deletion may be planned. */
  async confirmMissing(phoneId: string, album: string): Promise<void> {
    await this.whenIdle(phoneId, (engine, phone) => engine.confirmMissing(phone, album));
    this.parts.events.libraryChanged();
  }

  /** Does the work once the phone's run, if it has one, has ended. */
  async whenIdle<Result>(phoneId: string, work: Work<Result>, own?: Phone): Promise<Result> {
    const { session, activeRuns, phones } = this.parts;
    await activeRuns.idle(phoneId);
    const engine = await session.engine();
    return own ? work(engine, own) : phones.use(phoneId, (phone) => work(engine, phone));
  }

  /** Between ADB and MTP. A run's jobs expect each file as its own connection showed it. */
  #hasChangedKind(phoneId: string): boolean {
    const now = this.parts.phones.list().phones.find(({ id, state }) => id === phoneId && state === 'ready');
    return this.parts.session.home.albums
      .phones()
      .some(({ id, kind }) => id === now?.id && kind !== now.kind);
  }

  #latest(phoneId: string): Summary | undefined {
    const { items } = this.parts.session.home.activity.runs({ offset: 0, limit: 50 });
    return items.find((run) => run.phoneId === phoneId);
  }

  async #start(phoneId: string, begin: Work<Run>, own?: Phone): Promise<Run> {
    const { events, activeRuns } = this.parts;
    activeRuns.assertIdle(phoneId);
    return this.whenIdle(
      phoneId,
      async (engine, phone) => {
        tuneHeap();
        const run = await begin(engine, phone);
        const ended = (): void => {
          activeRuns.delete(phoneId);
          events.emit('phoneChanged', phoneId);
          events.libraryChanged();
        };
        if (own) this.#ofCommands.add(run);
        activeRuns.set(phoneId, run);
        run.finished.then((summary) => {
          ended();
          events.emit('runEnded', summary);
        }, ended);
        events.changed('runs');
        return run;
      },
      own,
    );
  }
}
