import { serve } from '../../media/workers/serve.ts';
import { examine, list, stat } from './reading.ts';

const tasks = { examine, list, stat };

export type ArchiveTasks = typeof tasks;

serve(tasks);
