import { strictEqual } from 'node:assert';
import type { Outcome, Summary } from '../../src/shared/run.ts';

/** A figure counts only if all the work was done. */
export function checkOutcome(summary: Summary, outcome: Outcome, count: number): void {
  strictEqual(
    summary.outcomes[outcome].count,
    count,
    `Not all ${outcome}: ${JSON.stringify(summary).slice(0, 1500)}`,
  );
}
