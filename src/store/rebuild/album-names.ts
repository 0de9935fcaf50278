import Database from 'better-sqlite3';
import { codeOf } from '../../common/system-errors.ts';
import { entriesOf, placed } from '../../shared/photo.ts';
import { Volume } from '../disk/volume.ts';
import type { AlbumName } from './adopt.ts';

const ALBUM_FILES = `select object, photo_id as photoId, version_id as versionId, album, name, sha256, mtime from shown`;

/** What `Albums/` last showed each object as, so far as its own database can be read. */
export function albumNamesIn(folder: string): Map<string, AlbumName> {
  const albumNames = new Map<string, AlbumName>();
  let database: Database.Database | undefined;
  try {
    database = new Database(new Volume(folder).path('albums.db'), { fileMustExist: true });
    for (const { object, ...known } of database
      .prepare<[], AlbumName & { object: string }>(ALBUM_FILES)
      .iterate()) {
      const first = albumNames.get(object);
      albumNames.set(object, first ? { ...first, ...placed([...entriesOf(first), known]) } : known);
    }
  } catch (error) {
    if (!codeOf(error)?.startsWith('SQLITE_')) throw error;
  } finally {
    database?.close();
  }
  return albumNames;
}
