import { z } from 'zod';
import { type JobReport, OUTCOMES, type Progress, type Summary } from '../run.ts';
import { call, id, nothing, type Page, paging } from './call.ts';
import { onPhone } from './phones.ts';

const onRun = z.object({ runId: id });
const outcome = z.enum([...OUTCOMES, 'open']);

export interface ActiveRun extends Progress {
  phoneId: string;
}

export const runCalls = {
  'runs.list': call(z.object(paging)).returns<Page<Summary>>(),
  'runs.summary': call(onRun).returns<Summary>(),
  'runs.jobs': call(onRun.extend({ outcome: outcome.nullable(), ...paging })).returns<Page<JobReport>>(),
  /** The phone's latest run, if it stopped with jobs still open. */
  'runs.unfinished': call(onPhone).returns<Summary | null>(),
  'runs.active': call(nothing).returns<ActiveRun[]>(),
  'runs.control': call(onRun.extend({ action: z.enum(['pause', 'resume', 'cancel']) })).returns<void>(),
  /** Resumes a stopped or interrupted run, and returns the id it continues under. */
  'runs.resume': call(onRun).returns<string>(),
};
