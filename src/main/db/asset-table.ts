// Not in schema.ts, to avoid a cycle: the schema imports the action types, and they import Asset.

import { sql } from 'drizzle-orm';
import { index, integer, primaryKey, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { Stamp } from '../../media/media.ts';
import type { State } from '../../shared/plan.ts';
import type { Reason } from '../../shared/reasons.ts';

/** What each path on a phone held when it was last synced. */
export const assets = sqliteTable(
  'assets',
  {
    phoneId: text('phone_id').notNull(),
    path: text().notNull(),
    identity: text().notNull(),
    /** Of the file on the phone, be it original or preview. */
    size: integer().notNull(),
    state: text().$type<State>().notNull(),
    /** Chooses between library versions that share the identity. */
    versionId: text('version_id'),
    previewSha256: text('preview_sha256'),
    origin: text().$type<Stamp['origin']>().notNull(),
    /** A restored original. */
    kept: integer({ mode: 'boolean' }).notNull(),
    /** The photo's count of returns from the trash when this file was last seen. */
    restores: integer().notNull(),
    /** An edit that a person chose not to take. */
    declinedSha256: text('declined_sha256'),
    /** Why it has no preview at that size. The first release stored a sentence. */
    refusal: text({ mode: 'json' }).$type<{ reason: Reason | string; edge: number }>(),
    missingConfirmed: integer('missing_confirmed', { mode: 'boolean' }).notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.phoneId, table.path] }),
    index('assets_by_preview').on(table.previewSha256).where(sql`preview_sha256 is not null`),
  ],
);

export type Asset = typeof assets.$inferSelect;
