import type { Report, Some } from '../../../shared/ipc/decisions.ts';
import type { Copy } from '../../../shared/photo.ts';
import { tally } from '../lists.ts';

/** How many files a sentence in the window names. */
const NAMED = 3;

export function reportOf(done: number, problems: Report['problems']): Report {
  return { done, failed: problems.length, problems: problems.slice(0, NAMED) };
}

export function some(copies: readonly Copy[]): Some {
  const names = copies.slice(0, NAMED).map(({ photo }) => photo.name);
  return { ...tally(copies.map(({ version }) => version)), names };
}
