import { reportDesktopState } from './desktop-state.ts';
import { logToFile } from './log-file.ts';
import { scheduleMaintenance } from './maintenance/schedule.ts';
import { backUpOnConnect } from './on-connect.ts';
import { reportEndedRuns } from './run-notices.ts';
import type { Service } from './service.ts';

/** Starts all that the service does unasked while the window is running. */
export function startBackground(service: Service): void {
  const { events, log, phones } = service;
  logToFile(log);
  log.write('info', 'Started.');
  for (const start of [reportDesktopState, reportEndedRuns, backUpOnConnect, scheduleMaintenance])
    start(service);
  events.on('homeOpened', () => void phones.watch());
  try {
    // Opens the home while the page is still loading.
    phones.list();
  } catch {
    // The page will ask, and be told why not.
  }
}
