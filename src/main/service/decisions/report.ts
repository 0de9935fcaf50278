import type { Report } from '../../../shared/ipc/decisions.ts';

/** How many files a sentence in the window names. */
export const NAMED = 3;

export function reportOf(done: number, problems: Report['problems']): Report {
  return { done, failed: problems.length, problems: problems.slice(0, NAMED) };
}
