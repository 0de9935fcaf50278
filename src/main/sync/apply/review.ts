import { misuse } from '../../../shared/errors.ts';
import type { Review } from '../../../shared/plan.ts';
import type { Action } from '../../db/action.ts';
import type { Index } from '../../db/index.ts';
import { asSeparatePhoto, asUnapproved } from '../plan/edits.ts';
import type { FullPlan } from '../planning.ts';
import type { Start } from './runs.ts';

/** Turns a person's answer to a plan into work. Only what the plan showed can be chosen. */
export function reviewed(index: Index, plan: FullPlan, review: Review): Start {
  const accepted = new Set(review.accept);
  const declined = new Set(review.decline);
  const keptBoth = new Set(review.keepBoth);
  const toStore = new Set(review.store);
  const shown = new Set(plan.actions.map((action) => action.id));
  const unknown = [...accepted, ...declined, ...keptBoth, ...toStore].find((id) => !shown.has(id));
  if (unknown) throw misuse(`The plan has no action ${unknown}.`, 'Review it again.');

  const actions: Action[] = [];
  const refused: Action[] = [];
  const unmet = new Set<string>();
  for (const { reason: _sentence, ...action } of plan.actions) {
    // Of two answers to one action, the one that loses less counts.
    if (action.kind === 'replace' && keptBoth.has(action.id)) actions.push(asSeparatePhoto(action));
    else if (action.needsApproval && declined.has(action.id)) {
      refused.push(action);
      if (action.kind === 'replace' && action.stored !== undefined)
        actions.push(asUnapproved(action, 'declined'));
    } else if (accepted.has(action.id)) actions.push(action);
    else if (action.kind === 'replace' && action.stored === false && toStore.has(action.id))
      actions.push(asUnapproved(action, 'waiting'));
    else unmet.add(action.id);
  }
  const record = (): void => {
    for (const action of refused) remember(index, plan.phoneId, action);
  };
  return { request: plan.request, strays: plan.strays, actions, unmet, record };
}

/** The index remembers a declined edit for as long as the library does not have the edit. */
function remember({ assets }: Index, phoneId: string, refused: Action): void {
  if (refused.kind === 'trash') for (const asset of refused.vanished) assets.forget(asset);
  if (refused.kind !== 'replace' || refused.stored) return;
  const asset = assets.at(phoneId, refused.path);
  if (asset) assets.put({ ...asset, declinedSha256: refused.sha256 });
}
