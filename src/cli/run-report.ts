import { about } from '../shared/about.ts';
import type { RunReport } from '../shared/ipc/commands.ts';
import type { Outcome, Progress, RunState, Summary } from '../shared/run.ts';
import { bytes, columns, count, indent, reasonLines, section } from './format.ts';

const OUTCOMES: Record<Outcome, string> = {
  copied: 'copied',
  'already-there': 'already there',
  freed: 'swapped for previews',
  updated: 'updated',
  'not-needed': 'not needed',
  skipped: 'skipped',
  failed: 'failed',
};

export const RUN_STATES: Record<RunState, string> = {
  running: 'Running',
  paused: 'Paused',
  finished: 'Finished',
  cancelled: 'Cancelled',
  stopped: 'Stopped',
  interrupted: 'Interrupted',
};

/** A run's totals, which add up, and each file that failed or was skipped. */
export function runLines(report: RunReport): string[] {
  return [
    ...totalLines(report),
    ...section('Failed:', reasonLines(report.failed)),
    ...section('Skipped:', reasonLines(report.skipped)),
  ];
}

export function progressLine(progress: Progress): string {
  const { done, total, bytesDone, bytesTotal, bytesPerSecond, secondsLeft, current } = progress;
  const parts = [
    `${done}/${total}`,
    `${bytes(bytesDone)} of ${bytes(bytesTotal)}`,
    `${bytes(bytesPerSecond)}/s`,
  ];
  if (secondsLeft !== null) {
    parts.push(
      secondsLeft < 90 ? `${Math.ceil(secondsLeft)} s left` : `${Math.round(secondsLeft / 60)} min left`,
    );
  }
  if (current) parts.push(`${current.kind} ${current.path}`);
  return parts.join(' · ');
}

function totalLines(summary: Summary): string[] {
  if (summary.total === 0) return ['Nothing to do.'];
  const rows = (Object.keys(OUTCOMES) as Outcome[])
    .map((outcome) => ({ label: OUTCOMES[outcome], ...summary.outcomes[outcome] }))
    .filter((row) => row.count > 0)
    .map((row) => [String(row.count), row.label, bytes(row.size)]);
  if (summary.open > 0) rows.push([String(summary.open), 'not done yet']);
  return [
    `${RUN_STATES[summary.state]}: ${count(summary.total, 'action')}`,
    ...indent(columns(rows)),
    ...(summary.freed > 0
      ? [`Freed ${bytes(summary.freed)} ${about(summary.phoneId, 'on the phone')}.`]
      : []),
  ];
}
