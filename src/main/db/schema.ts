import { sql } from 'drizzle-orm';
import {
  customType,
  index,
  integer,
  primaryKey,
  sqliteTable,
  text,
  uniqueIndex,
} from 'drizzle-orm/sqlite-core';
import type { Comparison, Marking } from '../../media/media.ts';
import type { Exclusion } from '../../shared/coverage.ts';
import type { QuarantineKind } from '../../shared/decisions.ts';
import type { AlbumChange } from '../../shared/library.ts';
import type { Expected, KeepRules, Link, Mode, PhoneFile, PhoneInfo } from '../../shared/phone.ts';
import type { Photo, VersionState } from '../../shared/photo.ts';
import type { ActionKind, PlanRequest } from '../../shared/plan.ts';
import { type Reason, reasonOf, SENTENCES } from '../../shared/reasons.ts';
import type { Outcome, RunState } from '../../shared/run.ts';
import type { Action } from './action.ts';
import type { Asset } from './asset-table.ts';

/** A reason as JSON. The first release stored its sentence. */
const reason = customType<{ data: Reason; driverData: string }>({
  dataType: () => 'text',
  toDriver: (value) => JSON.stringify(value),
  fromDriver: parseReason,
});

function parseReason(stored: string): Reason {
  try {
    const parsed = JSON.parse(stored);
    if (Object.hasOwn(SENTENCES, parsed.code)) return parsed;
  } catch {
    // Not JSON, so it is a sentence.
  }
  return reasonOf(stored);
}

export const phones = sqliteTable('phones', {
  id: text().primaryKey(),
  name: text().notNull(),
  kind: text().$type<PhoneInfo['kind']>().notNull(),
  lastSeenAt: integer('last_seen_at').notNull(),
});

/** What a person has said about a phone itself. */
export const phoneChoices = sqliteTable('phone_choices', {
  phoneId: text('phone_id').primaryKey(),
  givenName: text('given_name'),
  /** The album that its new links go under: empty if it shares albums, and null if nobody has said. */
  albumsUnder: text('albums_under'),
  /** Of the library's note in which this index keeps the phone's profile. */
  noteKey: text('note_key'),
  offerAnswered: integer('offer_answered', { mode: 'boolean' }).notNull(),
  /** The bytes that each sync offers to keep free on each volume. */
  keepFree: integer('keep_free'),
});

export const albums = sqliteTable(
  'albums',
  {
    phoneId: text('phone_id').notNull(),
    path: text().notNull(),
    libraryAlbum: text('library_album').notNull(),
    mode: text().$type<Mode>().notNull(),
    keepDays: integer('keep_days').notNull(),
    keepFavourites: integer('keep_favourites', { mode: 'boolean' }).notNull(),
    offloads: text().$type<KeepRules['offloads']>().notNull(),
    subfolders: integer({ mode: 'boolean' }).notNull().default(false),
    exclude: text({ mode: 'json' }).$type<string[]>().notNull().default([]),
    modeFolders: text('mode_folders', { mode: 'json' }).$type<string[]>().notNull().default([]),
    template: integer({ mode: 'boolean' }).notNull().default(false),
    previews: integer({ mode: 'boolean' }).notNull().default(false),
    renames: text({ mode: 'json' }).$type<Link['renames']>(),
    formerly: text({ mode: 'json' }).$type<Link['formerly']>(),
  },
  (table) => [primaryKey({ columns: [table.phoneId, table.path] })],
);

export const exclusions = sqliteTable(
  'exclusions',
  {
    phoneId: text('phone_id').notNull(),
    path: text().notNull(),
    kind: text().$type<Exclusion['kind']>().notNull(),
    size: integer(),
    mtime: integer(),
    createdAt: integer('created_at').notNull(),
  },
  (table) => [primaryKey({ columns: [table.phoneId, table.path] })],
);

/** The cards seen with pictures in each phone, so that an absent one is not taken for an empty one. */
export const cards = sqliteTable(
  'cards',
  { phoneId: text('phone_id').notNull(), path: text().notNull() },
  (table) => [primaryKey({ columns: [table.phoneId, table.path] })],
);

export { type Asset, assets } from './asset-table.ts';

/** Identities that were once on a phone, so that a mirror does not bring them back. */
export const deletions = sqliteTable(
  'deletions',
  {
    phoneId: text('phone_id').notNull(),
    identity: text().notNull(),
    /** Where it last was. Empty where that is not known. */
    path: text().notNull().default(''),
    /** Set if only its preview was there. */
    previewSize: integer('preview_size'),
  },
  (table) => [primaryKey({ columns: [table.phoneId, table.identity] })],
);

/** What the first bytes have shown, of files whose names are not those of photos or videos. */
export const sniffs = sqliteTable(
  'sniffs',
  {
    phoneId: text('phone_id').notNull(),
    path: text().notNull(),
    size: integer().notNull(),
    mtime: integer().notNull(),
    ctime: integer().notNull(),
    /** As for a hash. */
    trusted: integer({ mode: 'boolean' }).notNull(),
    isPicture: integer('is_picture', { mode: 'boolean' }).notNull(),
  },
  (table) => [primaryKey({ columns: [table.phoneId, table.path] })],
);

/** Library originals that gave no preview at a preview size, so that they are not offered as previews again. */
export const previewRefusals = sqliteTable(
  'preview_refusals',
  { versionId: text('version_id').notNull(), edge: integer().notNull(), reason: reason().notNull() },
  (table) => [primaryKey({ columns: [table.versionId, table.edge] })],
);

export const hashes = sqliteTable(
  'hashes',
  {
    /** From `hashKeyOf`. */
    phoneId: text('phone_id').notNull(),
    path: text().notNull(),
    size: integer().notNull(),
    mtime: integer().notNull(),
    ctime: integer().notNull(),
    /** False if the file had just changed: it could change again within the same second, unseen. */
    trusted: integer({ mode: 'boolean' }).notNull(),
    sha256: text().notNull(),
    marking: text({ mode: 'json' }).$type<Marking>(),
    /** With the original whose SHA-256 is `against`. */
    comparison: text({ mode: 'json' }).$type<Comparison & { against: string }>(),
    /** Null if the first release hashed it. */
    hashedAt: integer('hashed_at'),
  },
  (table) => [primaryKey({ columns: [table.phoneId, table.path] })],
);

/** Contents that came over MTP, and that ADB has since hashed on a phone. */
export const confirmations = sqliteTable('confirmations', { sha256: text().primaryKey() });

/** `detected`: a plan that has not been applied would hold it. `kept`: it is a retagged preview, and counts as a preview. */
export type Standing = 'held' | 'detected' | 'kept';

/** Keyed by content, so that a renamed file stays in quarantine. */
export const quarantine = sqliteTable(
  'quarantine',
  {
    id: text().primaryKey(),
    phoneId: text('phone_id').notNull(),
    sha256: text().notNull(),
    kind: text().$type<QuarantineKind>().notNull(),
    file: text({ mode: 'json' }).$type<PhoneFile>().notNull(),
    versionId: text('version_id'),
    evidence: reason().notNull(),
    heldAt: integer('held_at').notNull(),
    /** A person chose to leave it out, and is not asked again. */
    leftOut: integer('left_out', { mode: 'boolean' }).notNull(),
    standing: text().$type<Standing>().notNull().default('held'),
  },
  (table) => [uniqueIndex('quarantine_by_content').on(table.phoneId, table.sha256)],
);

export const runs = sqliteTable('runs', {
  id: text().primaryKey(),
  phoneId: text('phone_id').notNull(),
  request: text({ mode: 'json' }).$type<PlanRequest>().notNull(),
  state: text().$type<RunState>().notNull(),
  problem: text(),
  startedAt: integer('started_at').notNull(),
  endedAt: integer('ended_at'),
});

/** What a person took out of the review behind each phone's latest run. */
export const unticked = sqliteTable('unticked', {
  phoneId: text('phone_id').primaryKey(),
  runId: text('run_id').notNull(),
  actionIds: text('action_ids', { mode: 'json' }).$type<string[]>().notNull(),
});

export const jobs = sqliteTable(
  'jobs',
  {
    position: integer().primaryKey(),
    /** Also the operation id of what it sends. */
    id: text().notNull(),
    runId: text('run_id').notNull(),
    phoneId: text('phone_id').notNull(),
    kind: text().$type<ActionKind>().notNull(),
    path: text().notNull(),
    size: integer().notNull(),
    /** Dropped once nothing is left to do. */
    action: text({ mode: 'json' }).$type<Action>(),
    /** The SHA-256 of bytes offered to the library that it has not yet confirmed. */
    sent: text(),
    outcome: text().$type<Outcome>(),
    reason: reason().notNull(),
    freed: integer().notNull(),
  },
  (table) => [
    index('jobs_by_run').on(table.runId),
    index('jobs_unfinished').on(table.phoneId).where(sql`action is not null`),
  ],
);

/** Writes to a phone, from before the first byte until the gallery has been told. */
export const journal = sqliteTable('journal', {
  id: text().primaryKey(),
  phoneId: text('phone_id').notNull(),
  /** What the index says of the new file once it is in place. */
  asset: text({ mode: 'json' }).$type<Asset>().notNull(),
  replaces: text({ mode: 'json' }).$type<Replaced>(),
  /** The write is finished or undone. Only the flush and telling the gallery remain. */
  settled: integer({ mode: 'boolean' }).notNull(),
});

/** Unpins to retry, because the library could not be written to. */
export const owedUnpins = sqliteTable(
  'owed_unpins',
  {
    phoneId: text('phone_id').notNull(),
    versionId: text('version_id').notNull(),
    previewSha256: text('preview_sha256').notNull(),
  },
  (table) => [primaryKey({ columns: [table.phoneId, table.versionId, table.previewSha256] })],
);

/** What each second copy was last seen to hold. */
export const copyContents = sqliteTable(
  'copy_contents',
  {
    copyId: text('copy_id').notNull(),
    sha256: text().notNull(),
    /** Null if it has only been seen there at its size. */
    hashedAt: integer('hashed_at'),
  },
  (table) => [primaryKey({ columns: [table.copyId, table.sha256] })],
);

/** Which library each folder or URL has been seen to hold. */
export const locations = sqliteTable('locations', {
  location: text().primaryKey(),
  libraryId: text('library_id').notNull(),
});

export const cursors = sqliteTable('cursors', {
  libraryId: text('library_id').primaryKey(),
  cursor: text().notNull(),
  /** The library's changes to albums, as of the cursor. */
  albumChanges: text('album_changes', { mode: 'json' }).$type<AlbumChange[]>(),
});

/** When each version was last read from its library, and so hashed there. */
export const readBacks = sqliteTable(
  'read_backs',
  {
    libraryId: text('library_id').notNull(),
    versionId: text('version_id').notNull(),
    at: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.libraryId, table.versionId] })],
);

/** Each library's photos as of its cursor. */
export const photos = sqliteTable(
  'photos',
  {
    libraryId: text('library_id').notNull(),
    id: text().notNull(),
    photo: text({ mode: 'json' }).$type<Photo>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.libraryId, table.id] })],
);

/** Columns derived from `photos`, so that a plan can query versions without parsing each photo. */
export const versions = sqliteTable(
  'versions',
  {
    libraryId: text('library_id').notNull(),
    id: text().notNull(),
    photoId: text('photo_id').notNull(),
    sha256: text().notNull(),
    state: text().$type<VersionState>().notNull(),
    damaged: integer({ mode: 'boolean' }).notNull(),
    restores: integer().notNull(),
    album: text().notNull(),
    name: text().notNull(),
    /** The photo's other entries, as JSON. */
    alsoIn: text('also_in'),
    size: integer().notNull(),
    mtime: integer().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.id, table.libraryId] }),
    index('versions_by_content').on(table.sha256),
    index('versions_by_size').on(table.size),
    index('versions_by_name').on(table.name),
    index('versions_in_other_albums').on(table.libraryId).where(sql`also_in is not null`),
    index('versions_not_current').on(table.state).where(sql`state <> 'current'`),
  ],
);

/** Derived from `photos` too. */
export const pins = sqliteTable(
  'pins',
  {
    libraryId: text('library_id').notNull(),
    versionId: text('version_id').notNull(),
    phoneId: text('phone_id').notNull(),
    path: text().notNull(),
    previewSha256: text('preview_sha256').notNull(),
    previewSize: integer('preview_size').notNull(),
  },
  (table) => [
    index('pins_by_version').on(table.versionId),
    index('pins_by_path').on(table.path),
    index('pins_by_size').on(table.previewSize),
  ],
);

/** Backed-up files of which the planner last had nothing to say. See `invalidation.ts`. */
export const unchangedFiles = sqliteTable(
  'unchanged_files',
  {
    phoneId: text('phone_id').notNull(),
    path: text().notNull(),
    size: integer().notNull(),
    mtime: integer().notNull(),
    ctime: integer().notNull(),
    sha256: text().notNull(),
    identity: text().notNull(),
    photoId: text('photo_id').notNull(),
    versionId: text('version_id').notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.phoneId, table.path] }),
    index('unchanged_by_identity').on(table.identity),
    index('unchanged_by_photo').on(table.photoId),
  ],
);

/** What a phone's unchanged files were judged by, besides the index. Without a row here they count for nothing. */
export const unchangedInputs = sqliteTable('unchanged_inputs', {
  phoneId: text('phone_id').primaryKey(),
  inputs: text().notNull(),
});

export type KnownPhone = typeof phones.$inferSelect;
export type FormerFile = typeof deletions.$inferSelect;
export type Sniff = typeof sniffs.$inferSelect;
export type Choices = typeof phoneChoices.$inferSelect;
export type CachedHash = typeof hashes.$inferSelect;
export type UnchangedFile = typeof unchangedFiles.$inferSelect;
export type Hold = Omit<typeof quarantine.$inferSelect, 'standing'>;
export type RunRecord = typeof runs.$inferSelect;
export type OwedUnpin = typeof owedUnpins.$inferSelect;
export type Swap = typeof journal.$inferSelect;

/**
 * The file that a write replaces. A `rescued` one is no preview: it may go only while the library has it.
 * A `starred` one is a favourite in the phone's gallery. One with a `twin` is a raw file that gives way to nothing.
 */
export type Replaced = Expected & { rescued?: boolean; starred?: boolean; twin?: Expected };
