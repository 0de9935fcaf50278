import type { RepairPair } from '../../../shared/decisions.ts';
import { AlbumenError } from '../../../shared/errors.ts';
import type { Page, Paging } from '../../../shared/ipc/call.ts';
import type { Chosen, DamageRow, RepairRow, RepairView } from '../../../shared/ipc/decisions.ts';
import type { Engine } from '../../sync/engine.ts';
import type { Events } from '../events.ts';
import type { Maintenance } from '../maintenance/maintenance.ts';
import type { Phones } from '../phones.ts';
import type { Session } from '../session.ts';
import { Damage } from './damage.ts';
import { KeyedList } from './keyed-list.ts';
import { versionSide } from './sides.ts';

interface Search {
  damage: Damage;
  pairs: KeyedList<RepairPair> | null;
  unchecked: number;
  results: Map<string, RepairRow['result']>;
  doing: RepairView['doing'];
}

function keyed(pairs: RepairPair[]): KeyedList<RepairPair> {
  return new KeyedList(pairs, ({ degraded, original }) => [degraded.version.id, original.version.id]);
}

interface Parts {
  events: Events;
  session: Session;
  maintenance: Maintenance;
  phones: Phones;
}

/** All that is wrong in the library, and what came of repairing it. It outlasts the screen that began it. */
export class Repairs {
  /** Of the step under way. */
  progress = { done: 0, total: 0 };
  readonly #parts: Parts;
  /** By engine, so that a search is forgotten along with its library. */
  readonly #searches = new WeakMap<Engine, Search>();
  #stopping = new AbortController();

  constructor(parts: Parts) {
    this.#parts = parts;
    parts.events.on('libraryClosing', () => this.stop());
  }

  async view(): Promise<RepairView> {
    const search = this.#searchOf(await this.#parts.session.engine());
    const damage = await search.damage.view();
    const { pairs, results, unchecked, doing } = search;
    const healed = [...results.values()].filter((result) => result?.problem === null).length;
    const found = pairs && { ...pairs.view(), healed, failed: results.size - healed, unchecked };
    return { doing, found, ...damage };
  }

  async damaged(paging: Paging): Promise<Page<DamageRow>> {
    return this.#searchOf(await this.#parts.session.engine()).damage.list(paging);
  }

  async list(paging: Paging): Promise<Page<RepairRow>> {
    const { pairs, results } = this.#searchOf(await this.#parts.session.engine());
    return (pairs ?? keyed([])).page(paging, ({ id, evidence, degraded, original }) => ({
      album: degraded.photo.album,
      name: degraded.photo.name,
      evidence,
      degraded: versionSide(degraded),
      original: versionSide(original),
      originalAlbum: original.photo.album,
      result: results.get(id) ?? null,
    }));
  }

  async find(): Promise<void> {
    const engine = await this.#parts.session.engine();
    await this.#do(engine, 'finding', async (search, signal) => {
      const report = (done: number, total: number): void => {
        signal.throwIfAborted();
        this.progress = { done, total };
      };
      search.damage.forgetCheck();
      let unchecked = 0;
      search.pairs = keyed(await engine.repair.find(() => unchecked++, report));
      search.unchecked = unchecked;
      search.results.clear();
      signal.throwIfAborted();
      this.#begin(search, 'checking');
      await search.damage.record(await this.#parts.maintenance.verifyNow(engine, report));
    });
  }

  mend(): Promise<void> {
    const onProgress = (done: number, total: number): void => {
      this.progress = { done, total };
    };
    return this.#parts.session.modifyLibrary((engine) =>
      this.#do(engine, 'mending', async ({ damage }, signal) =>
        damage.mend({ phones: await this.#parts.phones.openAll(), signal, onProgress }),
      ),
    );
  }

  stop(): void {
    this.#stopping.abort();
  }

  apply(chosen: Chosen): Promise<void> {
    return this.#parts.session.modifyLibrary((engine) =>
      this.#do(engine, 'repairing', async ({ pairs, results }) => {
        const unhealed = (pairs ?? keyed([]))
          .pick(chosen)
          .filter(({ id }) => results.get(id)?.problem !== null);
        for (const { pair, ...result } of await engine.repair.apply(unhealed)) results.set(pair.id, result);
      }),
    );
  }

  #searchOf(engine: Engine): Search {
    const search = this.#searches.get(engine) ?? {
      damage: new Damage(engine),
      pairs: null,
      unchecked: 0,
      results: new Map(),
      doing: null,
    };
    this.#searches.set(engine, search);
    return search;
  }

  async #do(
    engine: Engine,
    doing: Search['doing'],
    work: (search: Search, signal: AbortSignal) => Promise<void>,
  ): Promise<void> {
    const search = this.#searchOf(engine);
    if (search.doing) throw new AlbumenError('busy', 'Repair is already at work.', 'Wait for it to finish.');
    this.#stopping = new AbortController();
    const { signal } = this.#stopping;
    this.#begin(search, doing);
    try {
      await work(search, signal);
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      this.#begin(search, null);
    }
  }

  #begin(search: Search, doing: Search['doing']): void {
    search.doing = doing;
    this.progress = { done: 0, total: 0 };
    this.#parts.events.changed('repair');
  }
}
