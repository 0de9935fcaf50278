import type { Page, Paging } from '../../../shared/ipc/call.ts';
import type { InputOf, OutputOf } from '../../../shared/ipc/contract.ts';
import type { ConflictRow, VersionRow } from '../../../shared/ipc/decisions.ts';
import { headOf, type Photo, rivalsOf, type Version } from '../../../shared/photo.ts';
import type { Engine } from '../../sync/engine.ts';
import type { Session } from '../session.ts';
import { KeyedList } from './keyed-list.ts';
import { versionSide } from './sides.ts';

/** A photo's history, and the photos that have conflicting versions. */
export class Versions {
  readonly #session: Session;

  constructor(session: Session) {
    this.#session = session;
  }

  async list(photoId: string, paging: Paging): Promise<Page<VersionRow>> {
    const photo = await (await this.#session.engine()).photo(photoId);
    const { album, name, versions } = photo;
    const history = versions.map((version, index) => ({
      number: index + 1,
      version: versionSide({ photo, version }),
    }));
    const current = history.find(({ version }) => version.state === 'current') ?? null;
    const previewed = versions.some(({ pins }) => pins.length > 0);
    const list = new KeyedList(history.reverse(), ({ version }) => version.id);
    return list.page(paging, (numbered) => ({ album, name, ...numbered, current, previewed }));
  }

  async answer(...args: Parameters<Engine['answerEdit']>): Promise<Version['state']> {
    return (await this.#session.modifyLibrary((engine) => engine.answerEdit(...args))).version.state;
  }

  async revert(versionId: string): Promise<void> {
    await this.#session.modifyLibrary((engine) => engine.revert(versionId));
  }

  async conflicts(paging: Paging): Promise<Page<ConflictRow>> {
    const list = await conflictsIn(await this.#session.engine());
    return list.page(paging, (photo) => ({ album: photo.album, name: photo.name, rivals: sidesOf(photo) }));
  }

  resolveConflict(
    key: string,
    keep: InputOf<'conflicts.resolve'>['keep'],
  ): Promise<OutputOf<'conflicts.resolve'>> {
    return this.#session.modifyLibrary(async (engine) =>
      engine.settleConflict((await conflictsIn(engine)).one(key).id, keep),
    );
  }
}

function sidesOf(photo: Photo): ConflictRow['rivals'] {
  const sideOf = (version: Version): VersionRow['version'] => versionSide({ photo, version });
  return [sideOf(headOf(photo)), ...rivalsOf(photo).map(sideOf)];
}

async function conflictsIn(engine: Engine): Promise<KeyedList<Photo>> {
  return new KeyedList(await engine.conflicts(), (photo) => sidesOf(photo).map(({ id }) => id));
}
