// The entry of the app's thread. Only what is imported after the cache is on is compiled from it.
import { enableCompileCache } from 'node:module';
import { join } from 'node:path';
import { workerData } from 'node:worker_threads';
import type { WorkerData } from './threads.ts';

enableCompileCache(join((workerData as WorkerData).dataDir, 'compiled'));
await import('./service-thread.ts');
