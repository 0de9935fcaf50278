import { index, integer, primaryKey, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { Commit } from '../../../shared/library.ts';
import type { TrashReason } from '../../../shared/photo.ts';
import type { PhotoRecord } from '../../../store/core/records.ts';

/** Immich's assets as versions of photos. A version's id is its asset's. */
export const photos = sqliteTable(
  'photos',
  {
    id: text().primaryKey(),
    /** Counts up with every change, for the feed. */
    revision: integer().notNull(),
    record: text({ mode: 'json' }).$type<PhotoRecord>().notNull(),
    /** The names of the albums that its head is in. */
    albums: text({ mode: 'json' }).$type<string[]>().notNull(),
  },
  (table) => [index('photos_by_revision').on(table.revision)],
);

export const assets = sqliteTable(
  'assets',
  {
    id: text().primaryKey(),
    photoId: text('photo_id').notNull(),
    sha1: text().notNull(),
    /** By Immich's clock, so that an answer which arrives out of order is ignored. */
    updatedAt: integer('updated_at').notNull(),
    status: text().$type<'live' | 'trashed' | 'locked' | 'gone'>().notNull(),
    /** Written before Immich is asked to trash it, in case the reply is lost. */
    trashingAs: text('trashing_as').$type<TrashReason>(),
    /** An upload from this computer made it. */
    sentHere: integer('sent_here', { mode: 'boolean' }).notNull(),
    /** The video of a Live Photo, which Immich purges with the last still that names it. */
    videoId: text('video_id'),
    /** Immich has shown another date than it was sent with. */
    redated: integer({ mode: 'boolean' }).notNull().default(false),
  },
  (table) => [index('assets_by_sha1').on(table.sha1), index('assets_by_video').on(table.videoId)],
);

/** The files of external libraries. Immich does not hash their content. */
export const externals = sqliteTable(
  'externals',
  { id: text().primaryKey(), name: text().notNull(), size: integer().notNull() },
  (table) => [index('externals_by_name').on(table.name, table.size)],
);

export const albums = sqliteTable('albums', {
  id: text().primaryKey(),
  name: text().notNull(),
  /** The album's name, `updatedAt` and count when its members were last listed. */
  listedAs: text('listed_as'),
});

export const members = sqliteTable(
  'members',
  { albumId: text('album_id').notNull(), assetId: text('asset_id').notNull() },
  (table) => [
    primaryKey({ columns: [table.albumId, table.assetId] }),
    index('members_by_asset').on(table.assetId),
  ],
);

/** What people did to the tree of albums from this computer. A row is written before Immich is asked. */
export const albumChanges = sqliteTable('album_changes', {
  ordinal: integer().primaryKey(),
  id: text().notNull().unique(),
  from: text(),
  to: text(),
  /** The Immich albums that it still has to rename or remove, as they were called. Null once it is done. */
  pending: text({ mode: 'json' }).$type<{ id: string; name: string }[]>(),
});

/** One row for each upload, written before its first byte is sent. */
export const operations = sqliteTable('operations', {
  id: text().primaryKey(),
  commit: text({ mode: 'json' }).$type<Commit>().notNull(),
  sha1: text().notNull(),
  sha256: text().notNull(),
  size: integer().notNull(),
  /** The asset that had this content before anything was sent. */
  earlierId: text('earlier_id'),
  /** Set once Immich has returned the asset's id. */
  assetId: text('asset_id'),
  outcome: text().$type<'committed' | 'conflict'>(),
});

/** One row. */
export const progress = sqliteTable('progress', {
  id: integer().primaryKey(),
  /** Changes when a photo is removed from this database, which makes the change feed reset. */
  epoch: text().notNull(),
  /** When every asset was last listed, by this computer's clock. */
  listedAt: integer('listed_at').notNull(),
  /** The latest `updatedAt` that a finished listing saw, by Immich's clock. */
  changedAt: integer('changed_at').notNull(),
  trashDays: integer('trash_days').notNull(),
});

export type PhotoRow = typeof photos.$inferSelect;
export type AssetRow = typeof assets.$inferSelect;
export type External = typeof externals.$inferSelect;
export type AlbumRow = typeof albums.$inferSelect;
export type AlbumChangeRow = typeof albumChanges.$inferSelect;
export type Operation = typeof operations.$inferSelect;
export type Progress = typeof progress.$inferSelect;
