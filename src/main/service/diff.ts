import type { Filter, Overview } from '../../shared/ipc/plans.ts';
import type { Entry, Left } from '../../shared/plan.ts';
import type { Plan } from '../sync/engine.ts';
import { folderOf } from '../sync/paths.ts';
import { needsChoice } from './gaps.ts';
import { tally } from './lists.ts';

/** Filters by album, if one is given. An item that names no album belongs to every one. */
export function within<Item extends { album?: string }>(items: readonly Item[], album?: string): Item[] {
  return items.filter((item) => album === undefined || (item.album ?? album) === album);
}

/** These count originals, as Home does: a preview's is only in the library. */
const FILTERS: Record<Filter, (entry: Entry) => boolean> = {
  all: () => true,
  'phone-only': ({ difference, state }) => difference === 'phone-only' && state !== 'orphaned',
  both: ({ difference, state }) => difference === 'both' && state !== 'preview',
  'library-only': ({ difference, state }) =>
    difference === 'library-only' || (difference === 'both' && state === 'preview'),
  previews: ({ state }) => state === 'preview' || state === 'orphaned',
  changed: ({ difference }) => difference === 'changed',
};

/** A plan's entries arranged for paging: each album is sorted and filtered once, when first shown. */
export class Diff {
  readonly #plan: Plan;
  readonly #albums: Map<string, Entry[]>;
  readonly #views = new Map<string, Entry[]>();

  constructor(plan: Plan) {
    this.#plan = plan;
    this.#albums = Map.groupBy(plan.entries, (entry) => entry.album);
  }

  /** Newest first. */
  entries(album: string, filter: Filter): Entry[] {
    const key = `${filter}/${album}`;
    const view =
      this.#views.get(key) ??
      (filter === 'all'
        ? (this.#albums.get(album) ?? []).toSorted((a, b) => b.mtime - a.mtime)
        : this.entries(album, 'all').filter((entry) => FILTERS[filter](entry)));
    this.#views.set(key, view);
    return view;
  }

  left(album?: string): Left[] {
    return within(this.#plan.left, album);
  }

  overview(album?: string): Omit<Overview, 'planId' | 'madeAt'> {
    const entries = album === undefined ? this.#plan.entries : (this.#albums.get(album) ?? []);
    const counts = Object.fromEntries(
      Object.entries(FILTERS).map(([filter, fits]) => [filter, entries.filter(fits).length]),
    ) as Overview['counts'];
    const orphaned = entries.filter((entry) => entry.state === 'orphaned').length;
    const { gaps: everywhere = [], leftOut = 0 } = this.#plan.coverage ?? {};
    const gaps = everywhere.filter(
      ({ path }) => album === undefined || path === album || folderOf(path) === album,
    );
    const exposed = new Set(gaps.map(({ path }) => path));
    const warnings = within(this.#plan.warnings, album);
    const doubted = warnings.some(({ kind }) => kind === 'unlisted' || kind === 'mass-disappearance');
    return {
      allBackedUp: gaps.length + counts.changed === 0 && !doubted,
      undecided: gaps.filter(needsChoice).length,
      leftOut,
      counts,
      phoneOnly: tally(entries.filter((entry) => entry.difference === 'phone-only' && exposed.has(entry.id))),
      backedUp: tally(entries.filter((entry) => entry.difference === 'both' && entry.state === 'uploaded')),
      previews: entries.filter((entry) => entry.state === 'preview').length,
      orphaned,
      freedRaws: entries.filter((entry) => entry.freedFrom).length,
      actions: within(this.#plan.actions, album).length,
      left: this.left(album).length,
      warnings,
    };
  }
}
