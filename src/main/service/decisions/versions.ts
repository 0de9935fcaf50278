import type { HandlersOf } from '../../../shared/ipc/contract.ts';
import type { ConflictRow, VersionRow } from '../../../shared/ipc/decisions.ts';
import { headOf, type Photo, rivalsOf, type Version } from '../../../shared/photo.ts';
import { revertTrashes } from '../../sync/decisions/versions.ts';
import type { Engine } from '../../sync/engine.ts';
import type { Service } from '../service.ts';
import { KeyedList } from './keyed-list.ts';
import { versionSide } from './sides.ts';

/** A photo's history, and the photos that have conflicting versions. */
export function versionHandlers({ session }: Service): HandlersOf<'versions' | 'conflicts'> {
  return {
    'versions.list': async ({ photoId, ...paging }) => {
      const engine = await session.engine();
      const photo = await engine.photo(photoId);
      const { album, name, versions } = photo;
      const history = versions.map((version, index) => ({
        number: index + 1,
        version: versionSide({ photo, version }),
      }));
      const current = history.find(({ version }) => version.state === 'current') ?? null;
      const previewed = versions.some(({ pins }) => pins.length > 0);
      const list = new KeyedList(history.reverse(), ({ version }) => version.id);
      const shared = {
        album,
        name,
        current,
        previewed,
        revertTrashes: revertTrashes(engine.library.capabilities),
      };
      return list.page(paging, (numbered) => ({ ...shared, ...numbered }));
    },
    'versions.answer': async ({ versionId, answer }) =>
      (await session.modifyLibrary((engine) => engine.answerEdit(versionId, answer))).version.state,
    'versions.revert': async ({ versionId }) =>
      void (await session.modifyLibrary((engine) => engine.revert(versionId))),

    'conflicts.list': async (paging) => {
      const list = await conflictsIn(await session.engine());
      return list.page(paging, (photo) => ({ album: photo.album, name: photo.name, rivals: sidesOf(photo) }));
    },
    'conflicts.resolve': ({ key, keep }) =>
      session.modifyLibrary(async (engine) =>
        engine.settleConflict((await conflictsIn(engine)).one(key).id, keep),
      ),
  };
}

function sidesOf(photo: Photo): ConflictRow['rivals'] {
  const sideOf = (version: Version): VersionRow['version'] => versionSide({ photo, version });
  return [sideOf(headOf(photo)), ...rivalsOf(photo).map(sideOf)];
}

async function conflictsIn(engine: Engine): Promise<KeyedList<Photo>> {
  return new KeyedList(await engine.conflicts(), (photo) => sidesOf(photo).map(({ id }) => id));
}
