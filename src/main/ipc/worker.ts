// The entry of the service's thread. The import is dynamic so that it uses the compile cache.
import { enableCompileCache } from 'node:module';
import { join } from 'node:path';
import { workerData } from 'node:worker_threads';
import type { WorkerData } from './threads.ts';

enableCompileCache(join((workerData as WorkerData).dataDir, 'compiled'));
await import('./service-thread.ts');
