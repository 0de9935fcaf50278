import { KeyedQueue } from '../../../common/keyed-queue.ts';
import { AlbumenError, misuse } from '../../../shared/errors.ts';
import type { PlanRequest } from '../../../shared/plan.ts';
import type { Action } from '../../db/action.ts';
import type { RunRecord } from '../../db/schema.ts';
import type { Context, PhoneContext } from '../context.ts';
import type { Run } from '../engine.ts';
import { isWritable, type Phone } from '../phone.ts';
import { type FullPlan, makePlan } from '../planning.ts';
import { refuseChanges } from '../read-only.ts';
import { planRestoreAll } from '../restore-all.ts';
import type { Circumstances } from '../scan/snapshots.ts';
import { recover } from './recover.ts';
import { Runner, type Work } from './runner.ts';

export interface Start {
  request: PlanRequest;
  actions: Action[];
  /** Ids of the plan's other actions. */
  unmet?: Set<string>;
  /** Temporary files that no journal entry accounts for. */
  strays?: string[];
  /** Written to the index together with the jobs. */
  record?(): void;
}

/** Allows each phone one plan and one run at a time. During a run, a plan does not update the index. */
export class Runs {
  readonly #context: Context;
  readonly #active = new Map<string, Run>();
  readonly #byPhone = new KeyedQueue();

  constructor(context: Context) {
    this.#context = context;
  }

  isActive(phoneId: string): boolean {
    return this.#active.has(phoneId);
  }

  plan(phone: Phone, request: PlanRequest, options: Omit<Circumstances, 'idle'> = {}): Promise<FullPlan> {
    const context = { ...this.#context, phone };
    return this.#byPhone.run(phone.info.id, async () => {
      refuseChanges(phone, [request.goal]);
      const idle = !this.#active.has(phone.info.id);
      if (idle) await recover(context);
      if (request.goal === 'restore' && request.wholePhone) return planRestoreAll(context, { idle });
      return makePlan(context, request, { ...options, idle });
    });
  }

  start(phone: Phone, { request, actions, unmet = new Set(), strays = [], record }: Start): Run {
    const { index, sources } = this.#context;
    const context = { ...this.#context, phone };
    const phoneId = phone.info.id;
    this.#refuseIfBusy(phone);
    refuseChanges(
      phone,
      actions.map(({ kind }) => kind),
    );
    const run: RunRecord = {
      id: sources.newId(),
      phoneId,
      request,
      state: 'running',
      problem: null,
      startedAt: sources.now(),
      endedAt: null,
    };
    const jobs = index.transaction(() => {
      index.jobs.skipOpen(phoneId, { code: 'superseded' });
      index.albums.putPhone({ ...phone.info, lastSeenAt: run.startedAt });
      index.activity.put(run);
      record?.();
      return actions.map((action) => index.jobs.add(run, sources.newId(), action));
    });
    const prepare = (): Promise<void> =>
      this.#byPhone.run(phone.info.id, async () => {
        await recover(context);
        if (isWritable(phone)) for (const path of strays) await phone.discard(path);
      });
    return this.#launch(context, { record: run, jobs, unmet, resumed: false, prepare });
  }

  resume(phone: Phone, runId: string): Promise<Run> {
    const { index } = this.#context;
    const context = { ...this.#context, phone };
    return this.#byPhone.run(phone.info.id, async () => {
      const earlier = index.activity.record(runId);
      if (earlier.phoneId !== phone.info.id) {
        throw misuse('That run was for another phone.', 'Connect that phone to resume it.');
      }
      this.#refuseIfBusy(phone);
      refuseChanges(
        phone,
        index.jobs.open(runId).map(({ action }) => action.kind),
      );
      await recover(context);
      this.#refuseIfBusy(phone);
      const record: RunRecord = { ...earlier, state: 'running', problem: null, endedAt: null };
      index.activity.put(record);
      const jobs = index.jobs.open(runId);
      return this.#launch(context, {
        record,
        jobs,
        unmet: new Set(),
        resumed: true,
        prepare: async () => {},
      });
    });
  }

  async cancelAll(): Promise<void> {
    const runs = [...this.#active.values()];
    for (const run of runs) run.cancel();
    await Promise.allSettled(runs.map((run) => run.finished));
  }

  #launch(context: PhoneContext, work: Omit<Work, 'replan'>): Run {
    const { phone } = context;
    const replan = async (connection: Phone): Promise<Action[]> =>
      (await this.plan(connection, work.record.request, { rechecking: true })).actions;
    const run = new Runner(context, { ...work, replan });
    const leave = (): boolean => this.#active.delete(phone.info.id);
    this.#active.set(phone.info.id, run);
    run.finished.then(leave, leave);
    return run;
  }

  #refuseIfBusy({ info }: Phone): void {
    if (!this.#active.has(info.id)) return;
    throw new AlbumenError(
      'busy',
      `${info.name} is in the middle of a run.`,
      'Wait for it to end, or cancel it.',
    );
  }
}
