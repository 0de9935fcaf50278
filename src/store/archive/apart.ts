import { isAbsolute } from 'node:path';
import { isInside } from '../../common/nesting.ts';
import type { ArchiveEntry } from '../../shared/archives.ts';
import { misuse } from '../../shared/errors.ts';
import { Volume } from '../disk/volume.ts';
import { archiveListIn } from './list.ts';

/** Those of the library at this location, which need not be open. None for one on a server. */
export function archivesAt(library: string): ArchiveEntry[] {
  return isAbsolute(library) ? archiveListIn(new Volume(library)).read() : [];
}

/** For a folder that Albumen is about to write to. */
export async function requireOutsideArchives(library: string, folder: string): Promise<void> {
  for (const { location } of archivesAt(library)) {
    if (!(await isInside(folder, location))) continue;
    const message = `${folder} is within the archive ${location}, and Albumen never writes to an archive.`;
    throw misuse(message, 'Choose a folder outside it.');
  }
}
