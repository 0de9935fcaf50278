import type { ActionKind } from './plan.ts';
import type { Reason } from './reasons.ts';

export const OUTCOMES = [
  /** Bytes went to the library or to the phone. */
  'copied',
  'already-there',
  /** An original was swapped for its preview. */
  'freed',
  /** Renamed, trashed or marked, with no bytes moved. */
  'updated',
  /** A swap that a target of free space was met without. */
  'not-needed',
  'skipped',
  'failed',
] as const;

export type Outcome = (typeof OUTCOMES)[number];

export interface JobReport {
  id: string;
  kind: ActionKind;
  path: string;
  size: number;
  /** Null while the job is open. */
  outcome: Outcome | null;
  because: Reason;
  /** `because`, as a sentence. */
  reason: string;
}

export type RunState = 'running' | 'paused' | 'finished' | 'cancelled' | 'stopped' | 'interrupted';

export interface Summary {
  id: string;
  phoneId: string;
  /** `stopped`: by the error in `problem`. `interrupted`: the app ended first. */
  state: RunState;
  problem: string | null;
  startedAt: number;
  endedAt: number | null;
  /** The outcomes' counts and `open` add up to this. */
  total: number;
  /** Jobs that a stopped or interrupted run can still resume. */
  open: number;
  outcomes: Record<Outcome, { count: number; size: number }>;
  /** Bytes freed on the phone. */
  freed: number;
}

export interface Progress {
  runId: string;
  state: RunState;
  done: number;
  total: number;
  bytesDone: number;
  bytesTotal: number;
  bytesPerSecond: number;
  secondsLeft: number | null;
  current: { kind: ActionKind; path: string } | null;
}
