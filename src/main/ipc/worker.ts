// The app's own thread. Plans, queries and hashing hold it for seconds, which Electron's must never be.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { announceRuns } from '../app/announce.ts';
import { App } from '../app/app.ts';
import type { Desktop } from '../app/desktop.ts';
import { greetPhones } from '../app/on-connect.ts';
import { answerMedia } from '../app/picture-requests.ts';
import { keepPresent } from '../app/presence.ts';
import { keepUp } from '../app/upkeep.ts';
import { answerCalls } from './answer.ts';
import { type AppThread, connect, type WorkerData } from './threads.ts';

const thread: AppThread = {
  call: (name, input) => answer(name, input),
  // A picture that cannot be had just now, as of an unplugged phone, shows as a placeholder.
  media: (request) => answerMedia(app, request).catch(() => null),
  close: () => app.close(),
};
const app = new App({
  ...(workerData as WorkerData),
  desktop: connect<Desktop>(parentPort as MessagePort, thread),
});
const answer = answerCalls(app);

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
