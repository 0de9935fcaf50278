import type { Progress, Summary } from '../run.ts';

export function percentOf({ done, total, bytesDone, bytesTotal }: Progress): number {
  return Math.floor(100 * (bytesTotal > 0 ? bytesDone / bytesTotal : done / (total || 1)));
}

export function canCarryOn(run: Summary): boolean {
  return run.open > 0 && (run.state === 'stopped' || run.state === 'interrupted');
}
