import { sql } from 'drizzle-orm';
import { index, integer, primaryKey, real, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { FolderSkip, Loss, Skip } from '../../shared/archives.ts';

export const archives = sqliteTable('archives', {
  /** What the other tables know it by. */
  key: integer('key').primaryKey({ autoIncrement: true }),
  id: text('id').notNull().unique(),
  /** Of its top folder, when it was last scanned. */
  identity: text('identity'),
  scannedAt: integer('scanned_at'),
  verifiedAt: integer('verified_at'),
  /** False from the start of a scan to its end. */
  complete: integer('complete', { mode: 'boolean' }).notNull(),
});

/** `folder` is the path from the top of the archive, with slashes, spelt as on the disk. The top is ''. */
const inFolder = { archive: integer('archive').notNull(), folder: text('folder').notNull() };

export const folders = sqliteTable(
  'folders',
  {
    ...inFolder,
    /** Of the listing that `files` holds. */
    signature: text('signature'),
    skip: text('skip').$type<FolderSkip>(),
    /** Whether it was on another disk than its parent. */
    isMount: integer('is_mount', { mode: 'boolean' }).notNull(),
  },
  (table) => [primaryKey({ columns: [table.archive, table.folder] })],
);

/** Every file but clutter. With a hash, its size and times are those it had when it was hashed. */
export const files = sqliteTable(
  'files',
  {
    ...inFolder,
    name: text('name').notNull(),
    size: integer('size').notNull(),
    mtime: real('mtime').notNull(),
    ctime: real('ctime').notNull(),
    /** Set once it is catalogued. */
    sha256: text('sha256'),
    hashedAt: integer('hashed_at'),
    skip: text('skip').$type<Skip>(),
    /** Whether a scan has yet to hash it. */
    due: integer('due', { mode: 'boolean' }).notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.archive, table.folder, table.name] }),
    index('files_by_hash').on(table.sha256).where(sql`sha256 is not null`),
    index('files_due').on(table.archive, table.folder, table.name).where(sql`due = 1`),
    index('files_skipped').on(table.archive, table.skip).where(sql`skip is not null`),
  ],
);

/** Content that has left a path. The end of a scan drops those that have only moved, or were edited. */
export const departures = sqliteTable(
  'departures',
  {
    ...inFolder,
    name: text('name').notNull(),
    sha256: text('sha256').notNull(),
    kind: text('kind').$type<Loss['kind']>().notNull(),
    /** Whether the end of a scan has found it to be a loss. */
    isLoss: integer('is_loss', { mode: 'boolean' }).notNull(),
  },
  (table) => [primaryKey({ columns: [table.archive, table.folder, table.name, table.sha256] })],
);
