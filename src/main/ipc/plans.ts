import { pageOf } from '../../shared/ipc/call.ts';
import type { Handlers } from '../../shared/ipc/contract.ts';
import type { planCalls } from '../../shared/ipc/plans.ts';
import { reviewHandlers } from '../service/reviews/reviews.ts';
import type { Service } from '../service/service.ts';
import { tilesOf } from '../service/tiles.ts';

export function planHandlers(service: Service): Handlers<typeof planCalls> {
  const { plans, runs } = service;
  return {
    'plans.problem': ({ phoneId }) => service.status.problemOf(phoneId),
    'plans.checked': () => plans.checked(),
    'plans.overview': ({ phoneId, album }) => plans.overview(phoneId, album),
    'plans.tiles': async ({ phoneId, album, filter, ...paging }) => {
      const entries = await plans.entries(phoneId, album, filter);
      return tilesOf(
        service,
        phoneId,
        pageOf(entries, paging, (entry) => entry),
      );
    },
    'plans.reselect': async ({ phoneId, album, selection }) =>
      (await plans.selected(phoneId, album, selection)).selection,
    'plans.left': async ({ phoneId, album, ...page }) =>
      pageOf((await plans.current(phoneId)).diff.left(album), page, (left) => left),
    'plans.gaps': ({ phoneId, folder, ...paging }) => plans.gaps(phoneId, folder, paging),
    'plans.confirmMissing': ({ phoneId, album }) => runs.confirmMissing(phoneId, album),
    ...reviewHandlers(service),
  };
}
