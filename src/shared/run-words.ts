import type { Task } from './ipc/library.ts';
import type { Outcome, RunState, Summary } from './run.ts';

export const OUTCOME_LABELS: Record<Outcome | 'open', string> = {
  copied: 'Copied',
  'already-there': 'Already there',
  freed: 'Freed',
  updated: 'Updated',
  'not-needed': 'Not needed',
  skipped: 'Skipped',
  failed: 'Failed',
  open: 'Not done yet',
};

export const TASK_LABELS: Record<Task['kind'], string> = {
  verify: 'Checking for damage',
  export: 'Exporting',
  'export-some': 'Exporting',
  copy: 'Updating the second copy',
  'change-library': 'Changing library',
};

const STATE_TITLES: Record<RunState, string> = {
  running: 'Syncing',
  paused: 'Paused',
  finished: 'All done',
  cancelled: 'Cancelled',
  stopped: 'Stopped early',
  interrupted: 'Interrupted',
};

export function titleOf({ state, problem, outcomes: { failed, skipped } }: Summary): string {
  if (state === 'finished' && problem && failed.count === 0) return 'Done, but short of room';
  if (state !== 'finished' || failed.count + skipped.count === 0) return STATE_TITLES[state];
  return failed.count > 0
    ? `Done, but ${failed.count.toLocaleString('en')} failed`
    : `Done, with ${skipped.count.toLocaleString('en')} skipped`;
}

/** The counts that are not zero. They add up to the run's total. */
export function countsOf({
  outcomes,
  open,
}: Summary): { value: Outcome | 'open'; label: string; count: number }[] {
  return (Object.keys(OUTCOME_LABELS) as (Outcome | 'open')[])
    .map((value) => ({
      value,
      label: OUTCOME_LABELS[value],
      count: value === 'open' ? open : outcomes[value].count,
    }))
    .filter(({ count }) => count > 0);
}
