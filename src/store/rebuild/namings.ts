import Database from 'better-sqlite3';
import { codeOf } from '../../common/system-errors.ts';
import { Volume } from '../disk/volume.ts';
import type { Naming } from './adopt.ts';

const SHOWN = `select object, photo_id as photoId, version_id as versionId, album, name, sha256, mtime from shown`;

/** What `Albums/` last showed each object as, so far as its own database can be read. */
export function namingsIn(folder: string): Map<string, Naming> {
  const namings = new Map<string, Naming>();
  let database: Database.Database | undefined;
  try {
    database = new Database(new Volume(folder).path('albums.db'), { fileMustExist: true });
    for (const { object, ...naming } of database.prepare<[], Naming & { object: string }>(SHOWN).iterate()) {
      namings.set(object, naming);
    }
  } catch (error) {
    if (!codeOf(error)?.startsWith('SQLITE_')) throw error;
  } finally {
    database?.close();
  }
  return namings;
}
