import pMap from 'p-map';
import type { Unworded, Warning } from '../../shared/plan.ts';
import { type Code, type Some, someOf } from '../../shared/reasons.ts';
import type { Action } from '../db/action.ts';
import type { Context } from './context.ts';
import { withRetries } from './failures.ts';
import { nameOf } from './paths.ts';

const CONCURRENCY = 8;
const NEW: Code[] = ['new', 'new-in-album', 'new-by-date'];

/** Adds to the reasons of these actions what only the library can tell, and returns warnings that sum it up. */
export async function addLibraryNotes(
  { library, sources }: Context,
  actions: Action[],
): Promise<Unworded<Warning>[]> {
  const external = actions.filter(
    ({ kind, because, path, size }) =>
      kind === 'upload' && NEW.includes(because.code) && library.hasExternal?.(nameOf(path), size),
  );
  for (const action of external) action.because = { code: 'in-external-library' };

  const replacements = library.leftBehind ? actions.filter((action) => action.kind === 'replace') : [];
  const noted = await pMap(
    replacements,
    async (action) => {
      const leftBehind = await withRetries(sources, async () => library.leftBehind?.(action.versionId));
      if (!leftBehind || action.because.code !== 'edited') return [];
      action.because = { ...action.because, leftBehind };
      return [action];
    },
    { concurrency: CONCURRENCY },
  );
  const leaving = noted.flat();

  const namesOf = (some: Action[]): Some => someOf(some.map(({ path }) => nameOf(path)));
  const warnings: Unworded<Warning>[] = [];
  if (external.length > 0)
    warnings.push({ kind: 'external', because: { code: 'files-external', ...namesOf(external) } });
  if (leaving.length > 0)
    warnings.push({ kind: 'left-behind', because: { code: 'edits-leave-behind', ...namesOf(leaving) } });
  return warnings;
}
