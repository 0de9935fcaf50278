import type { Handlers } from '../../shared/ipc/contract.ts';
import type { runCalls } from '../../shared/ipc/runs.ts';
import type { Service } from '../service/service.ts';

export function runHandlers(service: Service): Handlers<typeof runCalls> {
  const { session, runs, activeRuns } = service;
  return {
    'runs.list': (page) => session.home.activity.runs(page),
    'runs.summary': ({ runId }) => session.home.activity.run(runId),
    'runs.jobs': ({ runId, outcome, ...page }) => session.home.activity.jobs(runId, outcome, page),
    'runs.unfinished': ({ phoneId }) => runs.unfinished(phoneId),
    'runs.active': () => activeRuns.progress(),
    'runs.control': ({ runId, action }) => runs.control(runId, action),
    'runs.resume': async ({ runId }) => (await runs.resume(runId)).id,
  };
}
