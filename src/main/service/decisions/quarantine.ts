import type { QuarantineItem } from '../../../shared/decisions.ts';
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

/** Files that Albumen will not act on until a person decides. */
export function quarantineHandlers(service: Service): HandlersOf<'quarantine'> {
  const { events, session, activeRuns, runs, pictures } = service;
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
      session.modifyLibrary(async (engine) => {
        const { id, phoneId, choices } = keyed(await resolvable(engine)).one(key);
        if (!choices.some((offered) => offered.choice === choice && offered.needsPhone)) {
          return engine.quarantine.resolve(id, choice);
        }
        activeRuns.assertIdle(phoneId);
        return runs
          .whenIdle(phoneId, ({ quarantine }, phone) => quarantine.resolve(id, choice, phone))
          .finally(() => events.emit('phoneChanged', phoneId));
      }),
  };
}
