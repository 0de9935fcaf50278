import { pageOf } from '../../shared/ipc/call.ts';
import type { Handlers } from '../../shared/ipc/contract.ts';
import type { planCalls } from '../../shared/ipc/plans.ts';
import type { Service } from '../service/service.ts';

export function planHandlers(service: Service): Handlers<typeof planCalls> {
  const { plans, reviews, runs } = service;
  return {
    'plans.overview': ({ phoneId, album }) => plans.overview(phoneId, album),
    'plans.tiles': ({ phoneId, album, filter, ...page }) => plans.tiles(phoneId, album, filter, page),
    'plans.left': async ({ phoneId, album, ...page }) =>
      pageOf((await plans.current(phoneId)).diff.left(album), page, (left) => left),
    'plans.confirmMissing': ({ phoneId, album }) => runs.confirmMissing(phoneId, album),
    'review.start': (scope) => reviews.start(scope),
    'review.view': ({ reviewId }) => reviews.view(reviewId),
    'review.actions': ({ reviewId, kind, ...page }) => reviews.actions(reviewId, kind, page),
    'review.left': ({ reviewId, ...page }) => pageOf(reviews.get(reviewId).left, page, (left) => left),
    'review.tick': ({ reviewId, kind, between, ticked }) => reviews.tick(reviewId, kind, ticked, between),
    'review.apply': ({ reviewId }) => reviews.apply(reviewId),
  };
}
