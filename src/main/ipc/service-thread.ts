// The service has a thread of its own: plans, queries and hashing would block Electron's for seconds.
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { startBackground } from '../service/background.ts';
import type { Desktop } from '../service/desktop.ts';
import { answerMedia } from '../service/pictures/requests.ts';
import { createService } from '../service/service.ts';
import { answerCalls } from './answer.ts';
import { CommandServer } from './socket/server.ts';
import { connect, type ServiceThread, type WorkerData } from './threads.ts';

/** A hidden page draws nothing, and an adb server can take seconds to start. */
const FIRST_PAINT_TIMEOUT_MS = 1500;

const thread: ServiceThread = {
  call: (name, input) => answer(name, input),
  // A picture that cannot be had just now, as of an unplugged phone, shows as a placeholder.
  media: (request) => answerMedia(service.pictures, request).catch(() => null),
  close() {
    commands.close();
    return service.close();
  },
};
const service = createService({
  access: 'write',
  cacheDir: join((workerData as WorkerData).dataDir, 'pictures'),
  desktop: connect<Desktop>(parentPort as MessagePort, thread),
});
const answer = answerCalls(service);
const commands = new CommandServer(service);
const { events, log, session } = service;
session.openLibraryAfter(Promise.race([once(events, 'firstPaint'), setTimeout(FIRST_PAINT_TIMEOUT_MS)]));

process.on('unhandledRejection', (error) => log.write('error', error));
process.on('uncaughtExceptionMonitor', (error) => log.write('error', error));
startBackground(service);
