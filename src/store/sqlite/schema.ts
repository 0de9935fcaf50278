// The tables of postgres/migrations are the same, so that sql/ can serve both.

import { sql } from 'drizzle-orm';
import { index, integer, primaryKey, sqliteTable, text, uniqueIndex } from 'drizzle-orm/sqlite-core';
import type { Pin, TrashReason, VersionState } from '../../shared/photo.ts';
import type { Role } from '../../shared/roles.ts';
import type { PendingState } from '../core/records.ts';

export const workspaces = sqliteTable('workspaces', {
  /** What the other tables know it by: it leads every index, so it is short. */
  key: integer('key').primaryKey({ autoIncrement: true }),
  id: text('id').notNull().unique(),
  retentionDays: integer('retention_days'),
  /** No longer used. */
  sweptBefore: integer('swept_before').notNull().default(0),
  name: text('name').notNull().unique(),
  quota: integer('quota'),
  used: integer('used').notNull().default(0),
  commits: integer('commits').notNull().default(0),
  conflicts: integer('conflicts').notNull().default(0),
  /** Bytes that no record referred to, when last measured. */
  leaked: integer('leaked').notNull().default(0),
  tidiedAt: integer('tidied_at').notNull(),
  scrubbedAt: integer('scrubbed_at').notNull(),
  /** A `Clock`, as JSON. Null until its first reading. */
  clock: text('clock'),
  /** The position up to which the log was found to hold the same changes. */
  logged: integer('logged').notNull().default(0),
});

const owned = { workspace: integer('workspace').notNull() };

const block = {
  sha256: text('sha256').notNull(),
  object: text('object').notNull(),
  objectSize: integer('object_size').notNull(),
  offset: integer('offset').notNull(),
  size: integer('size').notNull(),
};

export const photos = sqliteTable(
  'photos',
  {
    ...owned,
    id: text('id').notNull(),
    album: text('album').notNull(),
    name: text('name').notNull(),
    /** Its entries in further albums, as JSON. */
    alsoIn: text('also_in'),
    versionId: text('version_id').notNull(),
    restores: integer('restores').notNull(),
    separatedWith: text('separated_with'),
    /** Of its latest change. */
    position: integer('position').notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.workspace, table.id] }),
    uniqueIndex('photos_by_position').on(table.workspace, table.position),
  ],
);

/** Each album that a person created, renamed or removed. */
export const albumChanges = sqliteTable(
  'album_changes',
  {
    ...owned,
    id: text('id').notNull(),
    ordinal: integer('ordinal').notNull(),
    from: text('from'),
    to: text('to'),
    position: integer('position').notNull(),
  },
  (table) => [primaryKey({ columns: [table.workspace, table.id] })],
);

export const versions = sqliteTable(
  'versions',
  {
    ...owned,
    id: text('id').notNull(),
    photoId: text('photo_id').notNull(),
    ordinal: integer('ordinal').notNull(),
    state: text('state').$type<VersionState>().notNull(),
    baseId: text('base_id'),
    sha256: text('sha256').notNull(),
    size: integer('size').notNull(),
    mtime: integer('mtime').notNull(),
    width: integer('width'),
    height: integer('height'),
    takenAt: text('taken_at').notNull(),
    takenOffset: text('taken_offset'),
    createdAt: integer('created_at').notNull(),
    source: text('source').notNull(),
    damaged: integer('damaged', { mode: 'boolean' }).notNull(),
    trashReason: text('trash_reason').$type<TrashReason>(),
    trashedAt: integer('trashed_at'),
    returnsAs: text('returns_as').$type<VersionState>(),
    pins: text('pins', { mode: 'json' }).$type<readonly Pin[]>().notNull(),
    purgeSeenAt: integer('purge_seen_at'),
    archived: integer('archived', { mode: 'boolean' }).notNull().default(false),
  },
  (table) => [
    primaryKey({ columns: [table.workspace, table.id] }),
    index('versions_by_photo').on(table.workspace, table.photoId, table.ordinal),
    index('versions_by_hash').on(table.workspace, table.sha256),
    index('versions_in_trash').on(table.workspace, table.trashedAt).where(sql`state = 'trashed'`),
    index('versions_archived').on(table.workspace, table.damaged, table.id).where(sql`archived = 1`),
    index('versions_damaged').on(table.workspace).where(sql`damaged = 1`),
  ],
);

/** Manifests. Each block says where its bytes are. */
export const blocks = sqliteTable(
  'blocks',
  { ...owned, versionId: text('version_id').notNull(), ordinal: integer('ordinal').notNull(), ...block },
  (table) => [
    primaryKey({ columns: [table.workspace, table.versionId, table.ordinal] }),
    index('blocks_by_hash').on(table.workspace, table.sha256),
    index('blocks_by_object').on(table.workspace, table.object),
  ],
);

/** Blocks uploaded one by one, awaiting their commit. */
export const looseBlocks = sqliteTable('loose_blocks', { ...owned, ...block }, (table) => [
  primaryKey({ columns: [table.workspace, table.sha256] }),
  index('loose_blocks_by_object').on(table.workspace, table.object),
]);

/** The only objects that may be removed. */
export const pendingObjects = sqliteTable(
  'pending_objects',
  { ...owned, object: text('object').notNull(), state: text('state').$type<PendingState>().notNull() },
  (table) => [primaryKey({ columns: [table.workspace, table.object] })],
);

export const operations = sqliteTable(
  'operations',
  {
    ...owned,
    id: text('id').notNull(),
    versionId: text('version_id').notNull(),
    conflict: integer('conflict', { mode: 'boolean' }).notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.workspace, table.id] }),
    index('operations_by_version').on(table.workspace, table.versionId),
  ],
);

export const changes = sqliteTable(
  'changes',
  {
    ...owned,
    position: integer('position').notNull(),
    mark: text('mark').notNull(),
    photoId: text('photo_id').notNull(),
    madeAt: integer('made_at').notNull(),
  },
  (table) => [primaryKey({ columns: [table.workspace, table.position] })],
);

export const users = sqliteTable('users', { name: text('name').primaryKey() });

export const members = sqliteTable(
  'members',
  { ...owned, userName: text('user_name').notNull(), role: text('role').$type<Role>().notNull() },
  (table) => [primaryKey({ columns: [table.workspace, table.userName] })],
);

/** One for each device. */
export const tokens = sqliteTable(
  'tokens',
  {
    ...owned,
    id: text('id').primaryKey(),
    hash: text('hash').notNull().unique(),
    userName: text('user_name').notNull(),
    device: text('device').notNull(),
    createdAt: integer('created_at').notNull(),
    revokedAt: integer('revoked_at'),
    /** How far the device has been given the change feed. Null until it first asks. */
    position: integer('position'),
  },
  (table) => [index('tokens_by_workspace').on(table.workspace)],
);

/** Where this storage has been backed up. */
export const backupFolders = sqliteTable('backup_folders', { folder: text('folder').primaryKey() });
