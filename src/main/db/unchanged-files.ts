import type { Database } from 'better-sqlite3';
import { memoize } from '../../common/memoize.ts';
import { installTriggers } from './invalidation.ts';
import type { UnchangedFile } from './schema.ts';

/** `identity` is null for an original. */
export type UnchangedRow = [
  path: string,
  size: number,
  mtime: number,
  ctime: number,
  sha256: string,
  identity: string | null,
  photoId: string,
  versionId: string,
];

/** The files of which the planner last had nothing to say. A cache: triggers remove what a write may have outdated. */
export interface UnchangedStore {
  /** Empties the phone's part, unless it is still valid and was made with these `inputs`. */
  open(phoneId: string, inputs: string): void;
  /** False once a write has outdated all of it. */
  isValid(phoneId: string): boolean;
  /** By path. Nothing can be written to the index while iterating. */
  of(phoneId: string): Iterable<UnchangedRow>;
  count(phoneId: string): number;
  put(file: UnchangedFile): void;
  /** Removes these files, and those that share their identities. Returns how many that was. */
  forget(phoneId: string, paths: string[]): number;
  forgetIdentities(phoneId: string, identities: string[]): void;
  /** The paths of the assets that share an identity, in groups. */
  duplicates(phoneId: string): string[][];
  /** The paths of the phone's other assets and hashes. */
  otherPaths(phoneId: string, hashKey: string): string[];
  /** Ids of the photos that none of these files stands on, in the feed's order. Their records must contain `text`. */
  otherPhotos(phoneId: string, libraryId: string, text?: string): string[];
}

/**
 * Plain SQL, because Drizzle cannot give rows one at a time. An `order by` makes an `except` merge two indexes.
 * A plus keeps SQLite from an index on a column, and from compiling again for each value of a parameter.
 */
export function unchangedStore(sqlite: Database): UnchangedStore {
  const query = memoize((source: string) => sqlite.prepare(source));
  const column = <T>(source: string, values: object): T[] => query(source).pluck().all(values) as T[];
  const inputsOf = (phoneId: string): string | undefined =>
    column<string>('select inputs from unchanged_inputs where phone_id = +:phoneId', { phoneId })[0];
  const schemaVersion = (): unknown => query('pragma schema_version').pluck().get();
  let checkedSchema: unknown;

  return {
    open(phoneId, inputs) {
      if (checkedSchema !== schemaVersion()) installTriggers(sqlite);
      checkedSchema = schemaVersion();
      if (inputsOf(phoneId) === inputs) return;
      sqlite
        .transaction(() => {
          const others = column('select 1 from unchanged_inputs where phone_id <> :phoneId', { phoneId });
          // With no condition, SQLite frees whole pages and visits no row.
          if (others.length === 0) query('delete from unchanged_files').run();
          else query('delete from unchanged_files where phone_id = +:phoneId').run({ phoneId });
          query('replace into unchanged_inputs values (:phoneId, :inputs)').run({ phoneId, inputs });
        })
        .immediate();
    },
    isValid: (phoneId) => inputsOf(phoneId) !== undefined,
    of: (phoneId) =>
      query(`
        select path, size, mtime, ctime, sha256, nullif(identity, sha256), photo_id, version_id
        from unchanged_files where phone_id = +:phoneId order by path`)
        .raw()
        .iterate({ phoneId }) as Iterable<UnchangedRow>,
    count: (phoneId) =>
      column<number>('select count(*) from unchanged_files where phone_id = +:phoneId', { phoneId })[0] ?? 0,
    put: (file) =>
      void query(`
        replace into unchanged_files (phone_id, path, size, mtime, ctime, sha256, identity, photo_id, version_id)
        values (:phoneId, :path, :size, :mtime, :ctime, :sha256, :identity, :photoId, :versionId)`).run(file),
    forget: (phoneId, paths) =>
      query(`
        delete from unchanged_files where +phone_id = +:phoneId and identity in (
          select identity from unchanged_files
          where phone_id = +:phoneId and path in (select value from json_each(:paths))
        )`).run({ phoneId, paths: JSON.stringify(paths) }).changes,
    forgetIdentities: (phoneId, identities) =>
      void query(`
        delete from unchanged_files
        where +phone_id = +:phoneId and identity in (select value from json_each(:identities))
        `).run({ phoneId, identities: JSON.stringify(identities) }),
    duplicates: (phoneId) =>
      column<string>(
        `select json_group_array(path) from assets where +phone_id = +:phoneId
        group by identity having count(*) > 1`,
        { phoneId },
      ).map((paths) => JSON.parse(paths)),
    otherPaths: (phoneId, hashKey) =>
      column(
        `select path from assets where phone_id = +:phoneId
        union select path from hashes where phone_id = +:hashKey
        except select path from unchanged_files where phone_id = +:phoneId
        order by 1`,
        { phoneId, hashKey },
      ),
    otherPhotos(phoneId, libraryId, text = '') {
      const ids = column(
        `select id from photos where library_id = +:libraryId
        except select photo_id from unchanged_files where +phone_id = +:phoneId
        order by 1`,
        { phoneId, libraryId },
      );
      return column(
        `select id from photos
        where library_id = +:libraryId and id in (select value from json_each(:ids)) and instr(photo, :text)
        order by rowid`,
        { libraryId, ids: JSON.stringify(ids), text },
      );
    },
  };
}
