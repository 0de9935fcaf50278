import type { RepairPair } from '../../../shared/decisions.ts';
import { AlbumenError } from '../../../shared/errors.ts';
import type { HandlersOf } from '../../../shared/ipc/contract.ts';
import type { RepairRow, RepairView } from '../../../shared/ipc/decisions.ts';
import type { Engine } from '../../sync/engine.ts';
import type { Service } from '../service.ts';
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

/** All that is wrong in the library, and what came of repairing it. It outlasts the screen that began it. */
export function repairHandlers({ events, session, maintenance, phones }: Service): HandlersOf<'repair'> {
  /** By engine, so that a search is forgotten along with its library. */
  const searches = new WeakMap<Engine, Search>();
  /** Of the step under way. */
  let progress = { done: 0, total: 0 };
  let stopping = new AbortController();
  events.on('libraryClosing', () => stopping.abort());

  function searchOf(engine: Engine): Search {
    const search = searches.get(engine) ?? {
      damage: new Damage(engine),
      pairs: null,
      unchecked: 0,
      results: new Map(),
      doing: null,
    };
    searches.set(engine, search);
    return search;
  }

  async function perform(
    engine: Engine,
    doing: Search['doing'],
    work: (search: Search, signal: AbortSignal) => Promise<void>,
  ): Promise<void> {
    const search = searchOf(engine);
    if (search.doing) throw new AlbumenError('busy', 'Repair is already at work.', 'Wait for it to finish.');
    stopping = new AbortController();
    const { signal } = stopping;
    begin(search, doing);
    try {
      await work(search, signal);
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      begin(search, null);
    }
  }

  function begin(search: Search, doing: Search['doing']): void {
    search.doing = doing;
    progress = { done: 0, total: 0 };
    events.changed('repair');
  }

  return {
    'repair.view': async () => {
      const search = searchOf(await session.engine());
      const damage = await search.damage.view();
      const { pairs, results, unchecked, doing } = search;
      const healed = [...results.values()].filter((result) => result?.problem === null).length;
      const found = pairs && { ...pairs.view(), healed, failed: results.size - healed, unchecked };
      return { doing, found, ...damage };
    },
    'repair.damaged': async (paging) => searchOf(await session.engine()).damage.list(paging),
    'repair.list': async (paging) => {
      const { pairs, results } = searchOf(await session.engine());
      return (pairs ?? keyed([])).page(paging, ({ id, evidence, degraded, original }) => ({
        album: degraded.photo.album,
        name: degraded.photo.name,
        evidence,
        degraded: versionSide(degraded),
        original: versionSide(original),
        originalAlbum: original.photo.album,
        result: results.get(id) ?? null,
      }));
    },
    'repair.find': async () => {
      const engine = await session.engine();
      await perform(engine, 'finding', async (search, signal) => {
        const report = (done: number, total: number): void => {
          signal.throwIfAborted();
          progress = { done, total };
        };
        search.damage.forgetCheck();
        let unchecked = 0;
        search.pairs = keyed(await engine.repair.find(() => unchecked++, report));
        search.unchecked = unchecked;
        search.results.clear();
        signal.throwIfAborted();
        begin(search, 'checking');
        await search.damage.record(await maintenance.verifyNow(engine, report));
      });
    },
    'repair.mend': () => {
      const onProgress = (done: number, total: number): void => {
        progress = { done, total };
      };
      return session.modifyLibrary((engine) =>
        perform(engine, 'mending', async ({ damage }, signal) =>
          damage.mend({ phones: await phones.openAll(), signal, onProgress }),
        ),
      );
    },
    'repair.progress': () => progress,
    'repair.stop': () => stopping.abort(),

    'repair.apply': (chosen) =>
      session.modifyLibrary((engine) =>
        perform(engine, 'repairing', async ({ pairs, results }) => {
          const unhealed = (pairs ?? keyed([]))
            .pick(chosen)
            .filter(({ id }) => results.get(id)?.problem !== null);
          for (const { pair, ...result } of await engine.repair.apply(unhealed)) results.set(pair.id, result);
        }),
      ),
  };
}
