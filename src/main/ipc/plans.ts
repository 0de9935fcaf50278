import { pageOf } from '../../shared/ipc/call.ts';
import type { Handlers } from '../../shared/ipc/contract.ts';
import type { ActionRow, planCalls, Tile } from '../../shared/ipc/plans.ts';
import type { ActionKind, Entry, PlannedAction } from '../../shared/plan.ts';
import type { OpenReview } from '../service/reviews/reviews.ts';
import type { App } from '../service/service.ts';

/** Actions whose phone file may show something other than the library version they name. */
const DIFFERING: ActionKind[] = ['upload', 'replace', 'quarantine', 'markOrphaned'];

export function planHandlers(app: App): Handlers<typeof planCalls> {
  const { plans, reviews, pictures } = app;

  function tileOf(phoneId: string, entry: Entry): Tile {
    const same = entry.difference === 'both' && entry.state !== 'orphaned';
    return { ...entry, picture: pictures.of(phoneId, entry, same) };
  }

  /** Picks its fields: the engine's actions carry private ones. */
  function rowOf({ plan, draft }: OpenReview, action: PlannedAction): ActionRow {
    const { id, kind, album, path, reason, needsApproval, size, frees } = action;
    const picture = pictures.of(plan.phoneId, action, !DIFFERING.includes(kind));
    return {
      id,
      kind,
      album,
      path,
      reason,
      needsApproval,
      size,
      frees,
      picture,
      ticked: draft.isTicked(action),
    };
  }

  return {
    'plans.overview': async ({ phoneId, album }) => {
      const { id, madeAt, diff } = await plans.current(phoneId);
      return { planId: id, madeAt, ...diff.overview(album) };
    },
    'plans.tiles': async ({ phoneId, album, filter, ...page }) => {
      const { diff } = await plans.current(phoneId);
      return pageOf(diff.entries(album, filter), page, (entry) => tileOf(phoneId, entry));
    },
    'plans.left': async ({ phoneId, album, ...page }) =>
      pageOf((await plans.current(phoneId)).diff.left(album), page, (left) => left),
    'plans.confirmMissing': async ({ phoneId, album }) => {
      await app.runs.whenIdle(phoneId, (engine, phone) => engine.confirmMissing(phone, album));
      app.libraryChanged();
    },
    'review.start': (scope) => reviews.start(scope),
    'review.view': ({ reviewId }) => {
      const { goal, plan, draft, left, warnings } = reviews.get(reviewId);
      return { phoneId: plan.phoneId, goal, groups: draft.groups(), left: left.length, warnings };
    },
    'review.actions': ({ reviewId, kind, ...page }) => {
      const review = reviews.get(reviewId);
      return pageOf(review.draft.actions(kind), page, (action) => rowOf(review, action));
    },
    'review.left': ({ reviewId, ...page }) => pageOf(reviews.get(reviewId).left, page, (left) => left),
    'review.tick': ({ reviewId, kind, between, ticked }) => {
      const { draft } = reviews.get(reviewId);
      draft.tick(between ? draft.between(kind, between) : draft.actions(kind), ticked);
      app.changed('review');
    },
    'review.apply': ({ reviewId }) => reviews.apply(reviewId),
  };
}
