import type { Left, Unworded } from '../../../shared/plan.ts';
import type { Reason } from '../../../shared/reasons.ts';
import type { Action } from '../../db/action.ts';

export interface Proposal {
  actions: Action[];
  left: Unworded<Left>[];
}

/** The plan with these actions' files listed as kept instead. */
export function leavingAlone<Plan extends Proposal>(
  plan: Plan,
  dropped: ReadonlySet<Action>,
  because: Reason,
): Plan {
  return {
    ...plan,
    actions: plan.actions.filter((action) => !dropped.has(action)),
    left: plan.left.concat([...dropped].map(({ album, path }) => ({ album, path, kind: 'kept', because }))),
  };
}
