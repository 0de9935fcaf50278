import { isDeepStrictEqual } from 'node:util';
import type { Action } from '../db/action.ts';
import type { Index } from '../db/index.ts';
import { type Links, linksOf } from './links.ts';

/** Changes a phone's links or exclusions, and skips the jobs left open that were reviewed under what has changed. */
export function relinking<Result>(index: Index, phoneId: string, change: () => Result): Result {
  const links = (): Links => linksOf(index, { id: phoneId, name: '' });
  return index.transaction(() => {
    const before = links();
    const result = change();
    const after = links();
    for (const [runId, jobs] of Map.groupBy(index.jobs.openOn(phoneId), (job) => job.runId)) {
      const { state, request } = index.activity.record(runId);
      // Restoring and sending need no link.
      if (state === 'running' || request.goal === 'restore' || request.goal === 'send') continue;
      for (const job of jobs) {
        const rule = ruleFor(after, job.action);
        if (isDeepStrictEqual(rule, ruleFor(before, job.action))) continue;
        index.jobs.close(job, { outcome: 'skipped', reason: { code: rule ? 'link-changed' : 'link-ended' } });
      }
    }
    return result;
  });
}

function ruleFor(links: Links, action: Action): object | undefined {
  const album = links.album(action.album);
  const isLeftOut = links.exclusions.hasFile(('file' in action && action.file) || { path: action.path });
  return album && !isLeftOut ? { ...album, rule: undefined } : undefined;
}
