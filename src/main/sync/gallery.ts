import type { Unworded, Warning } from '../../shared/plan.ts';
import type { Action } from '../db/action.ts';
import type { PhoneContext } from './context.ts';
import type { Planned } from './plan/planner.ts';

function isSwap({ kind }: Action): boolean {
  return kind === 'offload' || kind === 'restore';
}

/** Notes which swaps replace a favourite, in case the gallery cannot be asked again when they run. */
export function withStars(actions: Action[], favourites: ReadonlySet<string> | null): Action[] {
  return actions.map((action) =>
    isSwap(action) && favourites?.has(action.path) ? { ...action, starred: true } : action,
  );
}

/** What the gallery could not be asked or told. Under a run, writes that await their announcement are no fault. */
export function galleryWarnings(
  { index, phone }: PhoneContext,
  { actions, left }: Pick<Planned, 'actions' | 'left'>,
  { favourites, idle }: { favourites: ReadonlySet<string> | null; idle: boolean },
): Unworded<Warning>[] {
  const warnings: Unworded<Warning>[] = [];
  if (!favourites) {
    const kept = left.filter(({ because }) => because.code === 'kept-maybe-favourite').length;
    const swaps = actions.some(isSwap);
    if (kept > 0 || swaps)
      warnings.push({ kind: 'gallery', because: { code: 'favourites-unknown', kept, swaps } });
  }
  const count = idle ? index.journal.of(phone.info.id).filter(({ settled }) => settled).length : 0;
  if (count > 0) warnings.push({ kind: 'gallery', because: { code: 'gallery-not-told', count } });
  return warnings;
}
