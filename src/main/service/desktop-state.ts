import { isDeepStrictEqual } from 'node:util';
import { percentDone, percentOf } from '../../shared/ipc/run-state.ts';
import { CHORE_LABELS } from '../../shared/run-words.ts';
import type { Presence } from './desktop.ts';
import type { App } from './service.ts';

const REFRESH_MS = 500;

/** Keeps the tray, the taskbar and the theme in step with the app. */
export function keepPresent(app: App): void {
  let shown: Presence | undefined;
  let timer: NodeJS.Timeout | undefined;

  function refresh(): void {
    clearTimeout(timer);
    if (!app.isOpen) return;
    const { theme, keepRunning } = app.home.settings();
    const presence = { theme, keepRunning, work: workOf(app) };
    if (!isDeepStrictEqual(presence, shown)) void app.desktop.present(presence);
    shown = presence;
    if (presence.work) timer = setTimeout(refresh, REFRESH_MS);
  }

  app.events.on('opened', refresh).on('changed', refresh);
}

function workOf({ runs, chores }: App): Presence['work'] {
  const active = runs.active();
  if (active.length > 0) {
    const paused = active.every((run) => run.state === 'paused');
    // Of several phones, the one furthest from done says when the computer can be left.
    return { label: paused ? 'Paused' : 'Syncing', done: Math.min(...active.map(percentOf)) / 100, paused };
  }
  if (!chores.current) return null;
  return { label: CHORE_LABELS[chores.current.kind], done: percentDone(chores.current) / 100, paused: false };
}
