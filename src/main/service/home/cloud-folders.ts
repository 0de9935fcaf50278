import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isServer } from './location.ts';

/** By the name that each service gives its folder. */
const FOLDERS: [string, RegExp][] = [
  ['OneDrive', /^OneDrive($| ?-)/],
  ['Dropbox', /^Dropbox($|-| \()/],
  ['Google Drive', /^(Google Drive|My Drive|GoogleDrive-.*)$/],
  ['iCloud Drive', /^(Mobile Documents|iCloud ?Drive)$/],
  ['Nextcloud', /^Nextcloud$/],
  ['ownCloud', /^ownCloud$/],
  ['Synology Drive', /^SynologyDrive/],
  ['a cloud service', /^CloudStorage$/],
];

/** By what each keeps at the top of a folder of any name. */
const MARKERS: [string, string][] = [
  ['Dropbox', '.dropbox.cache'],
  ['Google Drive', '.tmp.drivedownload'],
  ['Nextcloud', '.nextcloudsync.log'],
  ['Syncthing', '.stfolder'],
];

/** What to tell a person whose library is, or will be, in a folder that another program syncs. */
export function cloudWarning(location: string): string | null {
  const service = isServer(location) ? undefined : serviceAround(location);
  if (!service) return null;
  return `The library is in a folder that ${service} seems to sync. Syncing can damage its database, and can leave placeholders where originals were. Keep the library elsewhere, or leave its folder out of the sync.`;
}

function serviceAround(path: string): string | undefined {
  const folder = existsSync(path) ? realpathSync(path) : path;
  const [service] =
    FOLDERS.find(([, name]) => name.test(basename(folder))) ??
    MARKERS.find(([, marker]) => existsSync(join(folder, marker))) ??
    [];
  return service ?? (dirname(folder) === folder ? undefined : serviceAround(dirname(folder)));
}
