import { isDeepStrictEqual } from 'node:util';
import { percentDone, percentOf } from '../../shared/ipc/run-state.ts';
import { TASK_LABELS } from '../../shared/run-words.ts';
import type { DesktopState } from './desktop.ts';
import type { Service } from './service.ts';

type Parts = Pick<Service, 'events' | 'session' | 'activeRuns' | 'maintenance' | 'desktop'>;

const REFRESH_MS = 500;

/** Keeps the tray, the taskbar and the theme in step with the service. */
export function reportDesktopState(parts: Parts): void {
  const { events, session, desktop } = parts;
  let reported: DesktopState | undefined;
  let timer: NodeJS.Timeout | undefined;

  function refresh(): void {
    clearTimeout(timer);
    if (!session.isOpen) return;
    const { theme, keepRunning } = session.home.settings();
    const state = { theme, keepRunning, work: workOf(parts) };
    if (!isDeepStrictEqual(state, reported)) void desktop().setState(state);
    reported = state;
    if (state.work) timer = setTimeout(refresh, REFRESH_MS);
  }

  events.on('homeOpened', refresh).on('changed', refresh);
}

function workOf({ activeRuns, maintenance: { current } }: Parts): DesktopState['work'] {
  const active = activeRuns.progress();
  if (active.length > 0) {
    const paused = active.every((run) => run.state === 'paused');
    // Of several phones, the one furthest from done says when the computer can be left.
    return { label: paused ? 'Paused' : 'Syncing', done: Math.min(...active.map(percentOf)) / 100, paused };
  }
  if (!current) return null;
  return { label: TASK_LABELS[current.kind], done: percentDone(current) / 100, paused: false };
}
