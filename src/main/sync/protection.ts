// What a plan asks of a library that keeps originals apart from its Albums folder.

import type { Unworded, Warning } from '../../shared/plan.ts';
import type { Action } from '../db/action.ts';
import type { PhoneContext } from './context.ts';
import { withRetries } from './failures.ts';
import { protectionWarnings } from './plan/warnings.ts';

/** Gives each action that pins an original the space that it takes in the library, and warns if there is too little. */
export async function addProtectionCosts(
  { library, sources, follower }: PhoneContext,
  actions: Action[],
): Promise<Unworded<Warning>[]> {
  const room = await withRetries(sources, async () => library.protectionRoom?.());
  function charge(action: Action, size: number, isArchived = false): void {
    const copies = Number(Boolean(room)) + Number(Boolean(isArchived));
    if (copies > 0) action.takes = copies * size;
  }
  for (const action of actions) {
    if (action.kind === 'download' && action.preview) {
      const version = follower.catalogue.copy(action.versionId)?.version;
      if (version && version.pins.length === 0) charge(action, version.size, version.archived);
    }
    if (action.kind !== 'offload') continue;
    const isArchived = action.sha256 ? follower.catalogue.best(action.sha256)?.version.archived : false;
    charge(action, action.size, isArchived);
  }
  return room ? protectionWarnings(room, actions) : [];
}
