import { Ban, Check, CircleAlert, type LucideIcon, Pause, RefreshCw, TriangleAlert } from 'lucide-react';
import type { PhoneView } from '../../shared/ipc/phones.ts';
import type { Outcome, Progress, RunState, Summary } from '../../shared/run.ts';
import { titleOf } from '../../shared/run-words.ts';
import type { Tone } from '../components/states.tsx';
import { formatCount, formatDuration, formatNumber, formatSize } from '../lib/format.ts';

export const OUTCOME_TONES: Record<Outcome | 'open', Tone> = {
  copied: 'good',
  'already-there': 'neutral',
  freed: 'good',
  updated: 'neutral',
  'not-needed': 'neutral',
  skipped: 'warning',
  failed: 'danger',
  open: 'warning',
};

interface Appearance {
  tone: Tone;
  icon: LucideIcon;
}

const APPEARANCES: Record<RunState, Appearance> = {
  running: { tone: 'accent', icon: RefreshCw },
  paused: { tone: 'neutral', icon: Pause },
  finished: { tone: 'good', icon: Check },
  cancelled: { tone: 'neutral', icon: Ban },
  stopped: { tone: 'danger', icon: CircleAlert },
  interrupted: { tone: 'warning', icon: TriangleAlert },
};

export function headlineOf(summary: Summary): Appearance & { title: string } {
  const { state, outcomes } = summary;
  const title = titleOf(summary);
  if (state === 'finished' && outcomes.failed.count > 0) return { title, ...APPEARANCES.stopped };
  if (state === 'finished' && (outcomes.skipped.count > 0 || summary.problem))
    return { title, tone: 'warning', icon: Check };
  return { title, ...APPEARANCES[state] };
}

/** What must happen before a run can go on. Null if the phone is ready. */
export function beforeResuming(phone: PhoneView | undefined): string | null {
  if (!phone || phone.state === 'ready') return null;
  return phone.kind === 'folder'
    ? `Connect the card or drive that holds ${phone.name}, then resume.`
    : `Plug in ${phone.name} and unlock it, then resume.`;
}

export function progressText({ state, done, total, bytesPerSecond, secondsLeft }: Progress): string {
  const moving = state === 'running';
  return [
    `${formatNumber(done)} of ${formatCount(total, 'change')}`,
    moving && bytesPerSecond > 0 && `${formatSize(Math.round(bytesPerSecond))}/s`,
    moving && secondsLeft !== null && `about ${formatDuration(secondsLeft)} left`,
  ]
    .filter(Boolean)
    .join(' · ');
}
