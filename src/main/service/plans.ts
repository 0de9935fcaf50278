import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { PromiseCache } from '../../common/promise-cache.ts';
import type { GapRow } from '../../shared/coverage.ts';
import { type Page, type Paging, pageOf } from '../../shared/ipc/call.ts';
import type { Filter, Overview, TileSelection } from '../../shared/ipc/plans.ts';
import type { Entry, PlanRequest } from '../../shared/plan.ts';
import type { Plan } from '../sync/engine.ts';
import { Diff } from './diff.ts';
import { gapRows } from './gaps.ts';
import { pickRanges, rangesOf } from './lists.ts';
import { type Core, Part } from './part.ts';
import type { Phones } from './phones.ts';

/** A phone's sync plan, as the window shows it. */
interface CurrentPlan {
  id: string;
  madeAt: number;
  plan: Plan;
  diff: Diff;
}

type Needs = { phones: Phones };

/** Keeps one sync plan for each phone until something changes. */
export class Plans extends Part<Needs> {
  readonly #current = new PromiseCache<CurrentPlan>();
  /** The lists of tiles last shown, in which a selection's positions may outlast their plan. */
  readonly #shown = new LRUCache<string, Entry[]>({ max: 4 });

  constructor(parts: Core & Needs) {
    super(parts);
    const forget = (phoneId?: string): void => this.forget(phoneId);
    parts.events.on('phoneChanged', forget).on('libraryChanged', forget).on('libraryClosing', forget);
  }

  /** During a run it stays the plan from before the run. */
  current(phoneId: string): Promise<CurrentPlan> {
    return this.#current.get(phoneId, async () => {
      const plan = await this.make(phoneId, { goal: 'sync' });
      const madeAt = Date.now();
      this.parts.events.emit('planned', plan);
      this.parts.events.changed('quarantine');
      return { id: randomUUID(), madeAt, plan, diff: new Diff(plan) };
    });
  }

  /** Of every ready phone with a linked album. A phone that cannot be planned is left out. */
  async all(): Promise<CurrentPlan[]> {
    const ready = this.parts.phones
      .list()
      .phones.filter((phone) => phone.state === 'ready' && phone.albums.length > 0);
    const plans = await Promise.allSettled(ready.map((phone) => this.current(phone.id)));
    return plans.flatMap((plan) => (plan.status === 'fulfilled' ? [plan.value] : []));
  }

  async checked(): Promise<{ at: number | null; unchecked: string[] }> {
    const plans = await this.all();
    const planned = new Set(plans.map(({ plan }) => plan.phoneId));
    const unchecked = this.parts.phones
      .list()
      .phones.filter(({ id, albums }) => albums.length > 0 && !planned.has(id));
    return {
      at: plans.length > 0 ? Math.min(...plans.map(({ madeAt }) => madeAt)) : null,
      unchecked: unchecked.map(({ name }) => name),
    };
  }

  async overview(phoneId: string, album?: string): Promise<Overview> {
    const { id, madeAt, diff } = await this.current(phoneId);
    return { planId: id, madeAt, ...diff.overview(album) };
  }

  /** An album's tiles, which a person may select from. */
  async entries(phoneId: string, album: string, filter: Filter): Promise<Entry[]> {
    const { id, diff } = await this.current(phoneId);
    const entries = diff.entries(album, filter);
    this.#shown.set(`${id}/${filter}/${album}`, entries);
    return entries;
  }

  /** Those of the selected tiles that the current plan still has, and their positions in it. */
  async selected(
    phoneId: string,
    album: string,
    { planId, filter, ranges }: TileSelection,
  ): Promise<{ picked: Entry[]; selection: TileSelection }> {
    const { id, diff } = await this.current(phoneId);
    const entries = diff.entries(album, filter);
    const shown = id === planId ? entries : (this.#shown.get(`${planId}/${filter}/${album}`) ?? []);
    const ids = new Set(pickRanges(shown, ranges).map((entry) => entry.id));
    const isPicked = (entry: Entry): boolean => ids.has(entry.id);
    return {
      picked: entries.filter(isPicked),
      selection: { planId: id, filter, ranges: rangesOf(entries, isPicked) },
    };
  }

  async gaps(phoneId: string, folder: string | undefined, paging: Paging): Promise<Page<GapRow>> {
    const { coverage } = (await this.current(phoneId)).plan;
    const links = this.parts.session.home.albums.linked(phoneId);
    return pageOf(coverage ? gapRows(coverage, links, folder) : [], paging, (row) => row);
  }

  async make(phoneId: string, request: PlanRequest): Promise<Plan> {
    const engine = await this.parts.session.engine();
    return this.parts.phones.use(phoneId, (phone) => engine.plan(phone, request));
  }

  /** One phone's, or all. */
  forget(phoneId?: string): void {
    void this.#current.forget(phoneId);
  }
}
