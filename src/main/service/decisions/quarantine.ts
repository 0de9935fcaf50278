import type { QuarantineChoice, QuarantineItem, Resolved } from '../../../shared/decisions.ts';
import { explain } from '../../../shared/errors.ts';
import type { HandlersOf } from '../../../shared/ipc/contract.ts';
import type { Engine } from '../../sync/engine.ts';
import { folderOf } from '../../sync/paths.ts';
import type { Service } from '../service.ts';
import { KeyedList } from './keyed-list.ts';
import { fileSide, versionSide } from './sides.ts';

function keyed(items: QuarantineItem[]): KeyedList<QuarantineItem> {
  return new KeyedList(items, ({ id, sha256, choices }) => [id, sha256, choices]);
}

/** Those that are waiting, and those that were left out. */
export async function resolvable({ quarantine }: Engine): Promise<QuarantineItem[]> {
  return [...(await quarantine.list('held')), ...(await quarantine.list('left-out'))];
}

/** The waiting items of the same phone and kind as this one, with the same choices. */
async function alike(engine: Engine, key: string): Promise<KeyedList<QuarantineItem>> {
  const held = await engine.quarantine.list('held');
  const traitsOf = ({ phoneId, kind, choices }: QuarantineItem): string =>
    JSON.stringify([phoneId, kind, choices]);
  const traits = traitsOf(keyed(held).one(key));
  return keyed(held.filter((item) => traitsOf(item) === traits));
}

/** One's failure does not stop the rest. */
export async function resolveEach(
  items: readonly QuarantineItem[],
  resolve: (item: QuarantineItem) => Promise<string>,
  signal?: AbortSignal,
): Promise<Resolved[]> {
  const resolved: Resolved[] = [];
  for (const item of items) {
    signal?.throwIfAborted();
    const outcome = await resolve(item).then(
      (result) => ({ result, problem: null }),
      (error: unknown) => ({ result: null, problem: explain(error) }),
    );
    resolved.push({ id: item.id, path: item.file.path, ...outcome });
  }
  return resolved;
}

/** Files that Albumen will not act on until a person decides. */
export function quarantineHandlers(service: Service): HandlersOf<'quarantine'> {
  const { events, session, activeRuns, runs, pictures } = service;

  async function resolve(
    engine: Engine,
    { id, phoneId, choices }: QuarantineItem,
    choice: QuarantineChoice,
  ): Promise<string> {
    if (!choices.some((offered) => offered.choice === choice && offered.needsPhone)) {
      return engine.quarantine.resolve(id, choice);
    }
    activeRuns.assertIdle(phoneId);
    return runs
      .whenIdle(phoneId, ({ quarantine }, phone) => quarantine.resolve(id, choice, phone))
      .finally(() => events.emit('phoneChanged', phoneId));
  }

  return {
    'quarantine.list': async ({ which, ...paging }) => {
      const engine = await session.engine();
      return keyed(await engine.quarantine.list(which)).page(paging, (item) => {
        const { kind, phoneId, evidence, choices, versionId } = item;
        const held = fileSide(pictures, item);
        const copy = versionId === null ? undefined : engine.copy(versionId);
        const related = copy && copy.version.state !== 'purged' ? versionSide(copy) : null;
        const album = folderOf(item.file.path);
        return { album, name: held.name, kind, phoneId, evidence, choices, held, related };
      });
    },
    'quarantine.measure': async ({ key }) => {
      const { phoneId, file } = keyed(await resolvable(await session.engine())).one(key);
      return pictures.measure(phoneId, file);
    },
    'quarantine.resolve': ({ key, choice }) =>
      session.modifyLibrary(async (engine) =>
        resolve(engine, keyed(await resolvable(engine)).one(key), choice),
      ),
    'quarantine.alike': async ({ key }) => (await alike(await session.engine(), key)).view(),
    'quarantine.resolveAlike': ({ key, listKey, choice }) =>
      session.modifyLibrary(async (engine) => {
        const list = await alike(engine, key);
        const items = list.pick({ listKey, ranges: [[0, list.items.length]] });
        const resolved = await resolveEach(items, (item) => resolve(engine, item, choice));
        const failed = resolved.filter(({ problem }) => problem !== null);
        return {
          done: resolved.length - failed.length,
          failed: failed.length,
          problem: failed[0]?.problem ?? null,
        };
      }),
  };
}
