import { and, count, getTableColumns, or, type SQL, sql } from 'drizzle-orm';
import type { SQLiteColumn } from 'drizzle-orm/sqlite-core';
import {
  type Db,
  is,
  isAmong,
  prepareDelete,
  prepareInsert,
  prepareSelect,
  prepareUpsert,
} from '../../common/statements.ts';
import { entriesOf, type Photo, type Pin, type Version, type VersionState } from '../../shared/photo.ts';
import { photos, pins, versions } from './schema.ts';

/** What can be told of a version without reading it. */
export type Outline = Pick<Photo, 'album' | 'name' | 'alsoIn'> & Pick<Version, 'size' | 'mtime'>;

/** What it takes to tell whether a version is a safe copy. */
export type VersionRow = Pick<Version, 'id' | 'sha256' | 'size' | 'state' | 'damaged'> &
  Pick<Photo, 'album' | 'alsoIn'>;

/** Files that are looked for in a library. An answer has at least all that has one of these sizes, names or paths. */
export type Sought = { sizes: ReadonlySet<number> } & Record<'names' | 'paths', ReadonlySet<string>>;

/** One library's photos, as the index has them. */
export interface SavedPhotos {
  count(): number;
  isEmpty(): boolean;
  /** In the order they were first saved. */
  all(): Photo[];
  withId(id: string): Photo[];
  withVersion(id: string): Photo[];
  withContent(sha256: string): Photo[];
  withPinAt(path: string): Photo[];
  withContentsOrPinsAt(contents: string[], paths: string[]): Photo[];
  withState(state: Exclude<VersionState, 'current'>): Photo[];
  outlines(sought?: Sought): Outline[];
  versionRows(): VersionRow[];
  pins(sought?: Sought): Pin[];
}

export interface PhotoStore {
  of(libraryId: string): SavedPhotos;
  put(libraryId: string, photo: Photo): void;
  clear(libraryId: string): void;
}

export function photoStore(db: Db): PhotoStore {
  return { of: reader(db), ...writer(db) };
}

type VersionValues = [string, string, number, VersionState, number, string, string | null];

const parsed = (alsoIn: string | null): Photo['alsoIn'] => (alsoIn === null ? undefined : JSON.parse(alsoIn));

/** The entries besides the first, however the library gives them. */
export function otherEntries(photo: Photo): Photo['alsoIn'] {
  const others = photo.albums ? entriesOf(photo).filter(({ album }) => album !== photo.album) : photo.alsoIn;
  return others?.length ? others : undefined;
}

const inLibrary = (table: { libraryId: SQLiteColumn }): SQL => is(table.libraryId, 'libraryId');

function reader(db: Db): PhotoStore['of'] {
  const select = () => db.select({ photo: photos.photo }).from(photos);
  const ownersOf = (condition: SQL | undefined) => {
    const ids = db.select({ id: versions.photoId }).from(versions);
    return select()
      .where(and(inLibrary(photos), sql`${photos.id} in ${ids.where(and(inLibrary(versions), condition))}`))
      .prepare();
  };
  const pinned = db
    .select({ id: pins.versionId })
    .from(pins)
    .where(and(inLibrary(pins), is(pins.path, 'key')));
  const finders = {
    // The plus keeps SQLite to the table's own order, which needs no sorting.
    all: select()
      .where(sql`+${inLibrary(photos)}`)
      .orderBy(sql`rowid`)
      .prepare(),
    withId: select()
      .where(and(inLibrary(photos), is(photos.id, 'key')))
      .prepare(),
    withVersion: ownersOf(is(versions.id, 'key')),
    withContent: ownersOf(is(versions.sha256, 'key')),
    withPinAt: ownersOf(sql`${versions.id} in ${pinned}`),
    withState: ownersOf(and(sql`state <> 'current'`, is(versions.state, 'key'))),
  };
  const pinnedAmong = db
    .select({ id: pins.versionId })
    .from(pins)
    .where(and(inLibrary(pins), isAmong(pins.path, 'paths')));
  const manyOwners = ownersOf(
    or(isAmong(versions.sha256, 'contents'), sql`${versions.id} in ${pinnedAmong}`),
  );
  const { album, name, alsoIn, size, mtime } = getTableColumns(versions);
  const outlinesWith = (condition?: SQL) =>
    db
      .select({ album, name, alsoIn, size, mtime })
      .from(versions)
      .where(and(inLibrary(versions), condition))
      .prepare();
  const outlines = outlinesWith();
  const namedElsewhere = sql`${alsoIn} is not null and exists (
    select 1 from json_each(${alsoIn}) entry
    where entry.value ->> 'name' in (select value from json_each(${sql.placeholder('names')})))`;
  const soughtOutlines = [isAmong(size, 'sizes'), isAmong(name, 'names'), namedElsewhere].map(outlinesWith);
  const { id, sha256, state, damaged } = getTableColumns(versions);
  const versionRows = db
    .select({ id, sha256, size, state, damaged, album, alsoIn })
    .from(versions)
    .where(inLibrary(versions))
    .prepare();
  const counting = db.select({ count: count() }).from(photos).where(inLibrary(photos)).prepare();
  const first = db.select({ id: photos.id }).from(photos).where(inLibrary(photos)).limit(1).prepare();
  const allPins = prepareSelect(db, pins, ['libraryId']);
  const soughtPins = db
    .select()
    .from(pins)
    .where(and(inLibrary(pins), or(isAmong(pins.previewSize, 'sizes'), isAmong(pins.path, 'paths'))))
    .prepare();
  const json = (values: Iterable<unknown>): string => JSON.stringify([...values]);

  return (libraryId) => {
    const find = (finder: keyof typeof finders) => (key?: string) =>
      finders[finder].all({ libraryId, key }).map((row) => row.photo);
    return {
      count: () => counting.get({ libraryId })?.count ?? 0,
      isEmpty: () => !first.get({ libraryId }),
      all: find('all'),
      withId: find('withId'),
      withVersion: find('withVersion'),
      withContent: find('withContent'),
      withPinAt: find('withPinAt'),
      withContentsOrPinsAt: (contents, paths) =>
        manyOwners.all({ libraryId, contents: json(contents), paths: json(paths) }).map((row) => row.photo),
      withState: find('withState'),
      outlines(sought) {
        const values = { libraryId, ...(sought && { sizes: json(sought.sizes), names: json(sought.names) }) };
        return (sought ? soughtOutlines : [outlines])
          .flatMap((query) => query.all(values))
          .map((row) => ({ ...row, alsoIn: parsed(row.alsoIn) }));
      },
      // Drizzle's own mapping of rows would take longer than the query.
      versionRows: () =>
        (versionRows.values({ libraryId }) as VersionValues[]).map(
          ([id, sha256, size, state, damaged, album, alsoIn]) => ({
            id,
            sha256,
            size,
            state,
            damaged: damaged === 1,
            album,
            alsoIn: parsed(alsoIn),
          }),
        ),
      pins: (sought) =>
        sought
          ? soughtPins.all({ libraryId, sizes: json(sought.sizes), paths: json(sought.paths) })
          : allPins.all({ libraryId }),
    };
  };
}

function writer(db: Db): Omit<PhotoStore, 'of'> {
  const savedPhoto = prepareSelect(db, photos, ['libraryId', 'id']);
  const removeVersion = prepareDelete(db, versions, ['libraryId', 'id', 'photoId']);
  const removePins = prepareDelete(db, pins, ['libraryId', 'versionId']);
  const putPhoto = prepareUpsert(db, photos, [photos.libraryId, photos.id]);
  const putVersion = prepareUpsert(db, versions, [versions.id, versions.libraryId]);
  const addPin = prepareInsert(db, pins);

  return {
    put(libraryId, photo) {
      const { id: photoId, album, name, restores } = photo;
      const others = otherEntries(photo);
      const place = { album, name, alsoIn: others ? JSON.stringify(others) : null };
      for (const { id } of savedPhoto.get({ libraryId, id: photoId })?.photo.versions ?? []) {
        // A version that has moved to another photo may have arrived there first.
        if (removeVersion({ libraryId, id, photoId })) removePins({ libraryId, versionId: id });
      }
      putPhoto({ libraryId, id: photoId, photo });
      for (const { id, sha256, state, damaged, size, mtime, pins: itsPins } of photo.versions) {
        putVersion({ libraryId, id, photoId, sha256, state, damaged, restores, ...place, size, mtime });
        removePins({ libraryId, versionId: id });
        for (const pin of itsPins) addPin({ ...pin, libraryId, versionId: id });
      }
    },
    clear(libraryId) {
      for (const table of [photos, versions, pins])
        db.delete(table).where(inLibrary(table)).run({ libraryId });
    },
  };
}
