import { isMainThread } from 'node:worker_threads';
import { bindSharpToItsOwnGlib } from './workers/bind-sharp.ts';
import { serve } from './workers/serve.ts';

export type ReadingTasks = typeof import('./read/tasks.ts');
export type DecodingTasks = typeof import('./decode/tasks.ts');

if (isMainThread && process.versions.electron) bindSharpToItsOwnGlib();
serve(await (isMainThread ? import('./decode/tasks.ts') : import('./read/tasks.ts')));
