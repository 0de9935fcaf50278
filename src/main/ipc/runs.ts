import type { Handlers } from '../../shared/ipc/contract.ts';
import { canCarryOn } from '../../shared/ipc/run-state.ts';
import type { runCalls } from '../../shared/ipc/runs.ts';
import type { App } from '../service/service.ts';

export function runHandlers(app: App): Handlers<typeof runCalls> {
  return {
    'runs.list': (page) => app.home.activity.runs(page),
    'runs.summary': ({ runId }) => app.home.activity.run(runId),
    'runs.jobs': ({ runId, outcome, ...page }) => app.home.activity.jobs(runId, outcome, page),
    'runs.unfinished': ({ phoneId }) => {
      const { items } = app.home.activity.runs({ offset: 0, limit: 50 });
      const latest = items.find((run) => run.phoneId === phoneId);
      return latest && canCarryOn(latest) ? latest : null;
    },
    'runs.active': () => app.runs.active(),
    'runs.control': ({ runId, action }) => {
      app.runs.control(runId, action);
      app.changed('runs');
    },
    'runs.carryOn': async ({ runId }) => (await app.runs.carryOn(runId)).id,
  };
}
