import { index, integer, primaryKey, real, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { Hold } from '../../shared/albums-folder.ts';

/** The file under `Albums/` that shows a live photo, for each album that it is in. */
export const albumFiles = sqliteTable(
  'shown',
  {
    photoId: text('photo_id').notNull(),
    album: text('album').notNull(),
    name: text('name').notNull(),
    versionId: text('version_id').notNull(),
    object: text('object').notNull(),
    sha256: text('sha256').notNull(),
    size: integer('size').notNull(),
    mtime: integer('mtime').notNull(),
    /** Under `Albums/`, with slashes. */
    path: text('path').notNull(),
    /** False for an equal file that was already there, which is not Albumen's to remove. */
    owned: integer('owned', { mode: 'boolean' }).notNull(),
    /** As of when it was last known to have the version's bytes. Null in a row from an earlier release. */
    inode: real('inode'),
    ctime: real('ctime'),
  },
  (table) => [primaryKey({ columns: [table.photoId, table.album] }), index('shown_by_path').on(table.path)],
);

/** The hashes of files under `Albums/` that people saved or added, and what was made of them. */
export const found = sqliteTable('found', {
  path: text('path').primaryKey(),
  size: integer('size').notNull(),
  mtimeMs: real('mtime_ms').notNull(),
  /** Zero if it was hashed so soon after a change that another would not show. */
  ctimeMs: real('ctime_ms').notNull(),
  sha256: text('sha256').notNull(),
  held: text('held').$type<Hold>(),
  storedAs: text('stored_as'),
});

/** Photos whose file could not be brought up to date. */
export const retries = sqliteTable('retries', { photoId: text('photo_id').primaryKey() });

/** Versions that no phone is known to hold, which are therefore never hard-linked. */
export const protections = sqliteTable(
  'protections',
  {
    versionId: text('version_id').primaryKey(),
    size: integer('size').notNull(),
    /** False while the stored file may still have a link. */
    done: integer('done', { mode: 'boolean' }).notNull(),
  },
  (table) => [index('protections_by_size').on(table.done, table.size)],
);

/** One row: how far the change feed has been followed, and in which mode. */
export const progress = sqliteTable('progress', {
  id: integer('id').primaryKey(),
  cursor: text('cursor').notNull(),
  mode: text('mode'),
});
