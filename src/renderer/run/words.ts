import { Ban, Check, CircleAlert, type LucideIcon, Pause, RefreshCw, TriangleAlert } from 'lucide-react';
import type { Outcome, Progress, RunState, Summary } from '../../shared/run.ts';
import type { Tone } from '../components/states.tsx';
import { formatCount, formatDuration, formatNumber, formatSize } from '../lib/format.ts';

export const OUTCOMES: Record<Outcome | 'open', { label: string; tone: Tone }> = {
  copied: { label: 'Copied', tone: 'good' },
  'already-there': { label: 'Already there', tone: 'neutral' },
  freed: { label: 'Freed', tone: 'good' },
  updated: { label: 'Updated', tone: 'neutral' },
  skipped: { label: 'Skipped', tone: 'warning' },
  failed: { label: 'Failed', tone: 'danger' },
  open: { label: 'Not done yet', tone: 'warning' },
};

interface Verdict {
  title: string;
  tone: Tone;
  icon: LucideIcon;
}

const STATES: Record<RunState, Verdict> = {
  running: { title: 'Syncing', tone: 'accent', icon: RefreshCw },
  paused: { title: 'Paused', tone: 'neutral', icon: Pause },
  finished: { title: 'All done', tone: 'good', icon: Check },
  cancelled: { title: 'Cancelled', tone: 'neutral', icon: Ban },
  stopped: { title: 'Stopped early', tone: 'danger', icon: CircleAlert },
  interrupted: { title: 'Interrupted', tone: 'warning', icon: TriangleAlert },
};

export function verdictOf({ state, outcomes: { failed, skipped } }: Summary): Verdict {
  if (state !== 'finished' || failed.count + skipped.count === 0) return STATES[state];
  return failed.count > 0
    ? { title: `Done, but ${formatNumber(failed.count)} failed`, tone: 'danger', icon: CircleAlert }
    : { title: `Done, with ${formatNumber(skipped.count)} skipped`, tone: 'warning', icon: Check };
}

/** The counts that are not zero. They add up to the run's total. */
export function countsOf({
  outcomes,
  open,
}: Summary): { value: Outcome | 'open'; label: string; count: number }[] {
  return (Object.keys(OUTCOMES) as (Outcome | 'open')[])
    .map((value) => ({
      value,
      label: OUTCOMES[value].label,
      count: value === 'open' ? open : outcomes[value].count,
    }))
    .filter(({ count }) => count > 0);
}

export function progressWords({ state, done, total, bytesPerSecond, secondsLeft }: Progress): string {
  const moving = state === 'running';
  return [
    `${formatNumber(done)} of ${formatCount(total, 'change')}`,
    moving && bytesPerSecond > 0 && `${formatSize(Math.round(bytesPerSecond))}/s`,
    moving && secondsLeft !== null && `about ${formatDuration(secondsLeft)} left`,
  ]
    .filter(Boolean)
    .join(' · ');
}
