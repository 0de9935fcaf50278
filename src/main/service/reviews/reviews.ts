import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { AlbumenError } from '../../../shared/errors.ts';
import { type Page, type Paging, pageOf } from '../../../shared/ipc/call.ts';
import type { ActionRow, ReviewView, Scope } from '../../../shared/ipc/plans.ts';
import type { ActionKind, Left, Warning } from '../../../shared/plan.ts';
import type { Plan } from '../../sync/engine.ts';
import type { ActiveRuns } from '../active-runs.ts';
import { within } from '../diff.ts';
import type { Events } from '../events.ts';
import type { Gallery } from '../gallery/gallery.ts';
import { pickRanges } from '../lists.ts';
import type { Pictures } from '../pictures/pictures.ts';
import type { Plans } from '../plans.ts';
import type { Runs } from '../runs.ts';
import type { Session } from '../session.ts';
import { recordOffloadNotice } from './answers.ts';
import { Ticks } from './ticks.ts';

/** Actions whose phone file may show something other than the library version they name. */
const DIFFERING: ActionKind[] = ['upload', 'replace', 'quarantine', 'markOrphaned'];

interface OpenReview {
  goal: Scope['goal'];
  plan: Plan;
  ticks: Ticks;
  left: Left[];
  warnings: Warning[];
}

function outOfDate(what: string, advice: string): AlbumenError {
  return new AlbumenError('stale', `${what} is out of date.`, `${advice} Nothing was changed.`);
}

interface Parts {
  events: Events;
  session: Session;
  activeRuns: ActiveRuns;
  plans: Plans;
  runs: Runs;
  gallery: Gallery;
  pictures: Pictures;
}

/** Plans that a person is reviewing. Each is applied as it was shown, and at most once. */
export class Reviews {
  readonly #parts: Parts;
  readonly #open = new LRUCache<string, OpenReview>({ max: 2 });

  constructor(parts: Parts) {
    this.#parts = parts;
    parts.events.on('libraryClosing', () => this.#open.clear());
  }

  async start(scope: Scope): Promise<string> {
    this.#parts.activeRuns.assertIdle(scope.phoneId);
    const plan = await this.#plan(scope);
    const id = randomUUID();
    this.#open.set(id, {
      goal: scope.goal,
      plan,
      ticks: new Ticks(within(plan.actions, scope.album)),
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

  view(reviewId: string): ReviewView {
    const { goal, plan, ticks, left, warnings } = this.get(reviewId);
    return { phoneId: plan.phoneId, goal, groups: ticks.groups(), left: left.length, warnings };
  }

  actions(reviewId: string, kind: string, paging: Paging): Page<ActionRow> {
    const { plan, ticks } = this.get(reviewId);
    return pageOf(ticks.actions(kind), paging, (action) => {
      // The engine's actions have private fields too.
      const { id, kind, album, path, reason, needsApproval, size, frees } = action;
      const fields = { id, kind, album, path, reason, needsApproval, size, frees };
      const picture = this.#parts.pictures.of(plan.phoneId, action, !DIFFERING.includes(kind));
      return { ...fields, picture, ticked: ticks.isTicked(action) };
    });
  }

  /** The actions from one id to another, or without `between` all of the kind. */
  tick(reviewId: string, kind: string, ticked: boolean, between?: [string, string]): void {
    const { ticks } = this.get(reviewId);
    ticks.tick(between ? ticks.between(kind, between) : ticks.actions(kind), ticked);
    this.#parts.events.changed('review');
  }

  async apply(reviewId: string): Promise<string> {
    const { plan, ticks } = this.get(reviewId);
    const review = ticks.review();
    recordOffloadNotice(this.#parts.session, plan.actions, review);
    const run = await this.#parts.runs.apply(plan, review);
    this.#open.delete(reviewId);
    try {
      const offloads = ticks.actions('offload').some((action) => ticks.isTicked(action));
      if (offloads) this.#parts.session.saveSettings({ offloadNoticeSeen: true });
    } catch {
      // The run has started, and the notice is only shown once more.
    }
    return run.id;
  }

  async #plan(scope: Scope): Promise<Plan> {
    const { phoneId, goal, keepDays, includeRestored } = scope;
    const { plans } = this.#parts;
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
    const photoIds = (await this.#parts.gallery.pick(send.photos)).map(({ id }) => id);
    return this.#parts.plans.make(phoneId, { goal: 'send', folder: send.folder, photoIds });
  }

  async #paths({ phoneId, album, selection }: Scope): Promise<string[]> {
    if (album === undefined) return this.#parts.session.home.albums.linked(phoneId).map((link) => link.path);
    if (!selection) return [album];
    const { id, diff } = await this.#parts.plans.current(phoneId);
    if (id !== selection.planId) throw outOfDate('The selection', 'Go back and select the photos again.');
    const picked = pickRanges(diff.entries(album, selection.filter), selection.ranges);
    return picked.flatMap(({ file }) => file?.path ?? []);
  }
}
