import type { QuarantineChoice, QuarantineItem } from '../../../shared/decisions.ts';
import type { Page, Paging } from '../../../shared/ipc/call.ts';
import type { QuarantineRow, Side, Which } from '../../../shared/ipc/decisions.ts';
import { folderOf } from '../../sync/paths.ts';
import type { ActiveRuns } from '../active-runs.ts';
import type { Events } from '../events.ts';
import type { Pictures } from '../pictures/pictures.ts';
import type { Runs } from '../runs.ts';
import type { Session } from '../session.ts';
import { KeyedList } from './keyed-list.ts';
import { fileSide, versionSide } from './sides.ts';

function keyed(items: QuarantineItem[]): KeyedList<QuarantineItem> {
  return new KeyedList(items, ({ id, sha256, choices }) => [id, sha256, choices]);
}

interface Parts {
  events: Events;
  session: Session;
  activeRuns: ActiveRuns;
  runs: Runs;
  pictures: Pictures;
}

/** Files that Albumen will not act on until a person decides. */
export class Quarantine {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async list(which: Which, paging: Paging): Promise<Page<QuarantineRow>> {
    const engine = await this.#parts.session.engine();
    return keyed(await engine.quarantine.list(which)).page(paging, (item) => {
      const { kind, phoneId, evidence, choices, versionId } = item;
      const held = fileSide(this.#parts.pictures, item);
      const copy = versionId === null ? undefined : engine.copy(versionId);
      const related = copy && copy.version.state !== 'purged' ? versionSide(copy) : null;
      const album = folderOf(item.file.path);
      return { album, name: held.name, kind, phoneId, evidence, choices, held, related };
    });
  }

  async measure(key: string): Promise<Pick<Side, 'width' | 'height'>> {
    const { phoneId, file } = await this.#find(key);
    return this.#parts.pictures.measure(phoneId, file);
  }

  resolve(key: string, choice: QuarantineChoice): Promise<string> {
    const { events, session, activeRuns, runs } = this.#parts;
    return session.modifyLibrary(async ({ quarantine }) => {
      const { id, phoneId, choices } = await this.#find(key);
      if (!choices.some((offered) => offered.choice === choice && offered.needsPhone)) {
        return quarantine.resolve(id, choice);
      }
      activeRuns.assertIdle(phoneId);
      return runs
        .whenIdle(phoneId, (engine, phone) => engine.quarantine.resolve(id, choice, phone))
        .finally(() => events.emit('phoneChanged', phoneId));
    });
  }

  /** Whether it is waiting or was left out. */
  async #find(key: string): Promise<QuarantineItem> {
    const { quarantine } = await this.#parts.session.engine();
    return keyed([...(await quarantine.list('held')), ...(await quarantine.list('left-out'))]).one(key);
  }
}
