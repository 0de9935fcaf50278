// The app's own thread. Plans, queries and hashing hold it for seconds, which Electron's must never be.
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import type { Desktop } from '../service/desktop.ts';
import { keepPresent } from '../service/desktop-state.ts';
import { keepUp } from '../service/maintenance/schedule.ts';
import { greetPhones } from '../service/on-connect.ts';
import { answerMedia } from '../service/pictures/requests.ts';
import { announceRuns } from '../service/run-notices.ts';
import { App } from '../service/service.ts';
import { answerCalls } from './answer.ts';
import { type AppThread, connect, type WorkerData } from './threads.ts';

/** A hidden page draws nothing, and an adb server can take seconds to start. */
const FIRST_PAINT_PATIENCE = 1500;

const thread: AppThread = {
  call: (name, input) => answer(name, input),
  // A picture that cannot be had just now, as of an unplugged phone, shows as a placeholder.
  media: (request) => answerMedia(app, request).catch(() => null),
  close: () => app.close(),
};
const app = new App({
  cacheDir: join((workerData as WorkerData).dataDir, 'pictures'),
  desktop: connect<Desktop>(parentPort as MessagePort, thread),
});
const answer = answerCalls(app);
app.openLibraryAfter(Promise.race([once(app.events, 'shown'), setTimeout(FIRST_PAINT_PATIENCE)]));

process.on('unhandledRejection', (error) => app.log.write('error', error));
process.on('uncaughtExceptionMonitor', (error) => app.log.write('error', error));
app.log.write('info', 'Started.');
for (const follow of [keepPresent, announceRuns, greetPhones, keepUp]) follow(app);
try {
  // Opens the home and starts watching for phones while the page is still loading.
  app.phones.list();
} catch {
  // The page will ask, and be told why not.
}
