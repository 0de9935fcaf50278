// Albumen writes to a phone's folder and to the library, and never to an archive, so they are kept apart.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isInside, outwardsFrom, overlap } from '../../../common/nesting.ts';
import { type AlbumenError, misuse } from '../../../shared/errors.ts';
import type { Status } from '../../../shared/ipc/app.ts';
import type { Settings } from '../../../shared/settings.ts';
import { archivesAt } from '../../../store/archive/apart.ts';
import { dirOf } from '../../phone/folder/identity.ts';
import type { Albums } from '../../sync/albums.ts';

/** What a home knows of the folders that Albumen uses. */
interface Places {
  dir: string;
  albums: Albums;
  settings(): Settings;
  libraryLocation(): Status['library'];
}

function linkedFolders({ albums }: Places): string[] {
  return albums.phones().flatMap(({ id }) => (albums.linked(id).length > 0 && dirOf(id)) || []);
}

export async function requireFitForPhone(home: Places, dir: string): Promise<void> {
  const { location, onServer } = home.libraryLocation();
  if (onServer) return;
  for (const archive of archivesAt(location)) {
    if (!(await overlap(dir, archive.location))) continue;
    const message = `${dir} overlaps the archive ${archive.location}, so it cannot be used as a phone.`;
    throw misuse(message, 'Choose a folder outside it. The archive’s photos are in the library already.');
  }
  // The first release allowed it, and such a folder may hold previews that have yet to be restored.
  if (!(await overlap(dir, location)) || linkedFolders(home).includes(dir)) return;
  const message = `${dir} overlaps the library ${location}, so it cannot be used as a phone.`;
  throw misuse(message, 'Choose another folder, or add it as an archive.');
}

/** A library inside it is no obstacle, since a scan passes over it. */
export async function requireFitForArchive(home: Places, dir: string): Promise<void> {
  const refuse = (why: string, advice: string): AlbumenError => misuse(`${dir} ${why}.`, advice);
  for await (const folder of outwardsFrom(dir)) {
    if (existsSync(join(folder, '.albumen', 'library.json')))
      throw refuse(`is within the library or second copy ${folder}`, 'Choose a folder of your own.');
  }
  if (await isInside(dir, home.dir))
    throw refuse('is within Albumen’s own folder', 'Choose a folder of your own.');
  for (const { location } of archivesAt(home.libraryLocation().location)) {
    if (location !== dir && (await overlap(dir, location)))
      throw refuse(
        `overlaps the archive ${location}`,
        'Remove that archive first, or choose another folder.',
      );
  }
  for (const folder of [...home.settings().folders, ...linkedFolders(home)]) {
    if (await overlap(dir, folder)) {
      const advice =
        'Restore any previews there, then unlink its albums and remove it from the list of phones.';
      throw refuse(`overlaps ${folder}, which is used as a phone`, advice);
    }
  }
}
