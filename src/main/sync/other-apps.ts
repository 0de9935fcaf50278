// Other apps that watch the folders in which space is to be freed.

import type { Unworded, Warning } from '../../shared/plan.ts';
import { type Reason, someOf } from '../../shared/reasons.ts';
import type { Action } from '../db/action.ts';
import { owningApp } from './paths.ts';
import type { Phone } from './phone.ts';

/** Apps that can upload a phone's photos by themselves. Nothing on the phone says whether they do. */
const BACKUP_APPS = new Map([
  ['com.google.android.apps.photos', 'Google Photos'],
  ['com.microsoft.skydrive', 'OneDrive'],
  ['com.dropbox.android', 'Dropbox'],
  ['com.amazon.clouddrive.photos', 'Amazon Photos'],
  ['app.alextran.immich', 'Immich'],
  ['com.nextcloud.client', 'Nextcloud'],
  ['com.owncloud.android', 'ownCloud'],
  ['com.synology.projectkailash', 'Synology Photos'],
  ['io.ente.photos', 'Ente Photos'],
  ['mega.privacy.android.app', 'MEGA'],
  ['com.pcloud.pcloud', 'pCloud'],
  ['me.proton.android.drive', 'Proton Drive'],
  ['ru.yandex.disk', 'Yandex Disk'],
  ['com.touchbyte.photosync', 'PhotoSync'],
  ['com.resilio.sync', 'Resilio Sync'],
  ['dk.tacit.android.foldersync.lite', 'FolderSync'],
  ['dk.tacit.android.foldersync.full', 'FolderSync'],
]);

/** Names what was found. `shared` is the snapshot's. */
export async function otherAppWarnings(
  phone: Phone,
  actions: readonly Action[],
  shared: ReadonlyMap<string, string> | undefined,
): Promise<Unworded<Warning>[]> {
  const offloads = actions.filter((action) => action.kind === 'offload');
  if (offloads.length === 0) return [];
  const distinct = (names: string[]): string[] => [...new Set(names)].sort();
  const reasons: Reason[] = [];
  const tops = offloads.flatMap(({ album }) => shared?.get(album) ?? []);
  if (tops.length > 0)
    reasons.push({ code: 'syncthing-shares', ...someOf(distinct(tops)), files: tops.length });
  const owners = distinct(offloads.flatMap(({ path }) => owningApp(path) ?? []));
  const renamed = offloads.filter(({ because }) => because.code === 'renamed-under-app').length;
  if (owners.length > 0) reasons.push({ code: 'apps-own-files', ...someOf(owners), renamed });
  const apps = distinct(((await phone.packages?.()) ?? []).flatMap((name) => BACKUP_APPS.get(name) ?? []));
  if (apps.length > 0) reasons.push({ code: 'backup-apps', apps });
  return reasons.map((because) => ({ kind: 'other-app', because }));
}
