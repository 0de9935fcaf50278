import type { Summary } from '../run.ts';

export function canCarryOn(run: Summary): boolean {
  return run.open > 0 && (run.state === 'stopped' || run.state === 'interrupted');
}
