import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { AlbumenError } from '../../../shared/errors.ts';
import type { Scope } from '../../../shared/ipc/plans.ts';
import type { Left, Warning } from '../../../shared/plan.ts';
import type { Plan } from '../../sync/engine.ts';
import { within } from '../diff.ts';
import { pickRanges } from '../lists.ts';
import type { App } from '../service.ts';
import { Draft } from './ticks.ts';

export interface OpenReview {
  goal: Scope['goal'];
  plan: Plan;
  draft: Draft;
  left: Left[];
  warnings: Warning[];
}

function outOfDate(what: string, advice: string): AlbumenError {
  return new AlbumenError('stale', `${what} is out of date.`, `${advice} Nothing was changed.`);
}

/** Plans that a person is looking over. Each is applied as it was shown, and at most once. */
export class Reviews {
  readonly #app: App;
  readonly #open = new LRUCache<string, OpenReview>({ max: 2 });

  constructor(app: App) {
    this.#app = app;
  }

  async start(scope: Scope): Promise<string> {
    this.#app.runs.assertIdle(scope.phoneId);
    const plan = await this.#plan(scope);
    const id = randomUUID();
    this.#open.set(id, {
      goal: scope.goal,
      plan,
      draft: new Draft(within(plan.actions, scope.album)),
      left: within(plan.left, scope.album),
      warnings: within(plan.warnings, scope.album),
    });
    return id;
  }

  get(reviewId: string): OpenReview {
    const review = this.#open.get(reviewId);
    if (!review) throw outOfDate('This review', 'Go back and start it again.');
    return review;
  }

  async apply(reviewId: string): Promise<string> {
    const { plan, draft } = this.get(reviewId);
    const run = await this.#app.runs.apply(plan, draft.review());
    this.#open.delete(reviewId);
    return run.id;
  }

  forget(): void {
    this.#open.clear();
  }

  async #plan(scope: Scope): Promise<Plan> {
    const { phoneId, goal, keepDays, includeRestored } = scope;
    const { plans } = this.#app;
    if (goal === 'sync') return (await plans.current(phoneId)).plan;
    if (goal === 'send') return this.#sending(scope);
    const paths = await this.#paths(scope);
    return plans.make(
      phoneId,
      goal === 'restore' ? { goal, paths } : { goal, paths, keepDays, includeRestored },
    );
  }

  async #sending({ phoneId, send }: Scope): Promise<Plan> {
    if (!send) throw new AlbumenError('misuse', 'No photos were chosen.', 'Select some in Photos first.');
    const photoIds = (await this.#app.gallery.pick(send.photos)).map(({ id }) => id);
    return this.#app.plans.make(phoneId, { goal: 'send', folder: send.folder, photoIds });
  }

  async #paths({ phoneId, album, selection }: Scope): Promise<string[]> {
    if (album === undefined) return this.#app.home.albums.linked(phoneId).map((link) => link.path);
    if (!selection) return [album];
    const { id, diff } = await this.#app.plans.current(phoneId);
    if (id !== selection.planId) throw outOfDate('The selection', 'Go back and select the photos again.');
    const picked = pickRanges(diff.entries(album, selection.filter), selection.ranges);
    return picked.flatMap(({ file }) => file?.path ?? []);
  }
}
