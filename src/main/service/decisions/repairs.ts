import type { RepairPair } from '../../../shared/decisions.ts';
import { AlbumenError } from '../../../shared/errors.ts';
import type { Page, Paging } from '../../../shared/ipc/call.ts';
import type { Chosen, RepairRow, RepairView } from '../../../shared/ipc/decisions.ts';
import type { Engine } from '../../sync/engine.ts';
import type { Events } from '../events.ts';
import type { Session } from '../session.ts';
import { KeyedList } from './keyed-list.ts';
import { versionSide } from './sides.ts';

interface Search {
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
}

/** The latest search for degraded copies, and what came of each pair. It outlasts the screen that began it. */
export class Repairs {
  readonly #parts: Parts;
  /** By engine, so that a search is forgotten along with its library. */
  readonly #searches = new WeakMap<Engine, Search>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async view(): Promise<RepairView> {
    const { pairs, results, unchecked, doing } = this.#searchOf(await this.#parts.session.engine());
    const healed = [...results.values()].filter((result) => result?.problem === null).length;
    return { doing, found: pairs && { ...pairs.view(), healed, failed: results.size - healed, unchecked } };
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
    await this.#do(engine, 'finding', async (search) => {
      let unchecked = 0;
      search.pairs = keyed(await engine.repair.find(() => unchecked++));
      search.unchecked = unchecked;
      search.results.clear();
    });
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
      pairs: null,
      unchecked: 0,
      results: new Map(),
      doing: null,
    };
    this.#searches.set(engine, search);
    return search;
  }

  async #do(engine: Engine, doing: Search['doing'], work: (search: Search) => Promise<void>): Promise<void> {
    const search = this.#searchOf(engine);
    if (search.doing) throw new AlbumenError('busy', 'Repair is already at work.', 'Wait for it to finish.');
    search.doing = doing;
    this.#parts.events.changed('repair');
    try {
      await work(search);
    } finally {
      search.doing = null;
      this.#parts.events.changed('repair');
    }
  }
}
