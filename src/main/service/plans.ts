import { randomUUID } from 'node:crypto';
import type { PlanRequest } from '../../shared/plan.ts';
import type { Plan } from '../sync/engine.ts';
import { Diff } from './diff.ts';
import { SharedWork } from './promise-cache.ts';
import type { App } from './service.ts';

/** A phone's sync plan, as the window shows it. */
export interface CurrentPlan {
  id: string;
  madeAt: number;
  plan: Plan;
  diff: Diff;
}

/** Keeps one sync plan for each phone until something changes. */
export class Plans {
  readonly #app: App;
  readonly #current = new SharedWork<CurrentPlan>();

  constructor(app: App) {
    this.#app = app;
  }

  /** A run leaves it as it is until the run ends. */
  current(phoneId: string): Promise<CurrentPlan> {
    return this.#current.get(phoneId, async () => {
      const plan = await this.make(phoneId, { goal: 'sync' });
      const madeAt = Date.now();
      this.#app.looks.record(plan, madeAt);
      return { id: randomUUID(), madeAt, plan, diff: new Diff(plan) };
    });
  }

  /** Of every ready phone with a linked album. A phone that cannot be planned is left out. */
  async all(): Promise<CurrentPlan[]> {
    const ready = this.#app.phones
      .list()
      .phones.filter((phone) => phone.state === 'ready' && phone.albums.length > 0);
    const plans = await Promise.allSettled(ready.map((phone) => this.current(phone.id)));
    return plans.flatMap((plan) => (plan.status === 'fulfilled' ? [plan.value] : []));
  }

  async make(phoneId: string, request: PlanRequest): Promise<Plan> {
    const engine = await this.#app.engine();
    return this.#app.phones.use(phoneId, (phone) => engine.plan(phone, request));
  }

  /** One phone's, or all. */
  forget(phoneId?: string): void {
    void this.#current.forget(phoneId);
  }
}
