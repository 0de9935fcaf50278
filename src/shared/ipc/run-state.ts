import type { Progress, Summary } from '../run.ts';

/** Rounded down, so that 100 means finished. */
export function percentDone({ done, total }: { done: number; total: number }): number {
  return Math.floor((100 * done) / (total || 1));
}

/** By bytes, unless the run moves none. */
export function percentOf(run: Progress): number {
  return percentDone(run.bytesTotal > 0 ? { done: run.bytesDone, total: run.bytesTotal } : run);
}

export function canResume(run: Summary): boolean {
  return run.open > 0 && (run.state === 'stopped' || run.state === 'interrupted');
}
