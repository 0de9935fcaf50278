import type { Page, Paging } from '../../../shared/ipc/call.ts';
import type { ConflictRow, VersionRow } from '../../../shared/ipc/decisions.ts';
import { headOf, type Photo, rivalsOf, type Version } from '../../../shared/photo.ts';
import type { Engine } from '../../sync/engine.ts';
import { Shown } from './keyed-list.ts';
import { versionSide } from './sides.ts';

export function listVersions(photo: Photo, paging: Paging): Page<VersionRow> {
  const { album, name, versions } = photo;
  const history = versions.map((version, index) => ({
    number: index + 1,
    version: versionSide({ photo, version }),
  }));
  const current = history.find(({ version }) => version.state === 'current') ?? null;
  const previewed = versions.some(({ pins }) => pins.length > 0);
  const shown = new Shown(history.reverse(), ({ version }) => version.id);
  return shown.page(paging, (numbered) => ({ album, name, ...numbered, current, previewed }));
}

function sidesOf(photo: Photo): ConflictRow['rivals'] {
  const sideOf = (version: Version): VersionRow['version'] => versionSide({ photo, version });
  return [sideOf(headOf(photo)), ...rivalsOf(photo).map(sideOf)];
}

export async function openConflicts(engine: Engine): Promise<Shown<Photo>> {
  return new Shown(await engine.conflicts(), (photo) => sidesOf(photo).map(({ id }) => id));
}

export function conflictRow(photo: Photo): Omit<ConflictRow, 'key'> {
  return { album: photo.album, name: photo.name, rivals: sidesOf(photo) };
}
