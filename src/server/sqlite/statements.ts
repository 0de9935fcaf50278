import { and, type Column, desc, eq, getTableColumns, gt, lte, type SQL, sql } from 'drizzle-orm';
import type { BetterSQLite3Database } from 'drizzle-orm/better-sqlite3';
import { overwrite, wholeRow } from './placeholders.ts';
import { blocks, changes, looseBlocks, operations, photos, versions, workspaces } from './schema.ts';

const { placeholder } = sql;

/** Rows of the workspace that meet the conditions. */
function within(table: { workspace: Column }, ...conditions: SQL[]): SQL | undefined {
  return and(eq(table.workspace, placeholder('workspace')), ...conditions);
}

/** Rows of the workspace whose column equals `value`. */
function by(table: { workspace: Column }, column: Column): SQL | undefined {
  return within(table, eq(column, placeholder('value')));
}

export type Statements = ReturnType<typeof prepareStatements>;

/** Prepared once for all workspaces. The return type is Drizzle's to infer. */
export function prepareStatements(db: BetterSQLite3Database) {
  const isWorkspace = eq(workspaces.key, placeholder('workspace'));
  const photoOfVersion = and(eq(photos.workspace, versions.workspace), eq(photos.id, versions.photoId));
  const versionOfBlock = and(eq(versions.workspace, blocks.workspace), eq(versions.id, blocks.versionId));
  return {
    policy: db.select().from(workspaces).where(isWorkspace).prepare(),
    setPolicy: db
      .update(workspaces)
      .set({
        retentionDays: sql`${placeholder('retentionDays')}`,
        sweptBefore: sql`${placeholder('sweptBefore')}`,
      })
      .where(isWorkspace)
      .prepare(),

    photo: db.select().from(photos).where(by(photos, photos.id)).prepare(),
    photoOf: db
      .select(getTableColumns(photos))
      .from(versions)
      .innerJoin(photos, photoOfVersion)
      .where(by(versions, versions.id))
      .prepare(),
    photosAfter: db
      .select()
      .from(photos)
      .where(within(photos, gt(photos.position, placeholder('position'))))
      .orderBy(photos.position)
      .limit(placeholder('limit'))
      .prepare(),
    savePhoto: db
      .insert(photos)
      .values(wholeRow(photos))
      .onConflictDoUpdate({ target: [photos.workspace, photos.id], set: overwrite(photos) })
      .prepare(),

    versions: db
      .select()
      .from(versions)
      .where(by(versions, versions.photoId))
      .orderBy(versions.ordinal)
      .prepare(),
    trashedBy: db
      .select({ id: versions.id })
      .from(versions)
      // The state is spelt out so that the partial index applies.
      .where(
        within(versions, sql`${versions.state} = 'trashed'`, lte(versions.trashedAt, placeholder('time'))),
      )
      .prepare(),
    saveVersion: db
      .insert(versions)
      .values(wholeRow(versions))
      .onConflictDoUpdate({ target: [versions.workspace, versions.id], set: overwrite(versions) })
      .prepare(),

    change: db.select().from(changes).where(by(changes, changes.position)).prepare(),
    lastChange: db.select().from(changes).where(within(changes)).orderBy(desc(changes.position)).prepare(),
    addChange: db.insert(changes).values(wholeRow(changes)).prepare(),

    operation: db.select().from(operations).where(by(operations, operations.id)).prepare(),
    addOperation: db.insert(operations).values(wholeRow(operations)).prepare(),

    blocks: db.select().from(blocks).where(by(blocks, blocks.versionId)).orderBy(blocks.ordinal).prepare(),
    blockIn: db.select({ object: blocks.object }).from(blocks).where(by(blocks, blocks.object)).prepare(),
    soundBlock: db
      .select(getTableColumns(blocks))
      .from(blocks)
      .innerJoin(versions, and(versionOfBlock, eq(versions.damaged, false)))
      .where(by(blocks, blocks.sha256))
      .prepare(),
    addBlock: db.insert(blocks).values(wholeRow(blocks)).prepare(),
    removeBlocks: db.delete(blocks).where(by(blocks, blocks.versionId)).prepare(),

    looseBlock: db.select().from(looseBlocks).where(by(looseBlocks, looseBlocks.sha256)).prepare(),
    looseBlocks: db
      .select({ object: looseBlocks.object })
      .from(looseBlocks)
      .where(within(looseBlocks))
      .prepare(),
    addLooseBlock: db
      .insert(looseBlocks)
      .values(wholeRow(looseBlocks))
      .onConflictDoUpdate({
        target: [looseBlocks.workspace, looseBlocks.sha256],
        set: overwrite(looseBlocks),
      })
      .prepare(),
    removeLooseBlock: db.delete(looseBlocks).where(by(looseBlocks, looseBlocks.object)).prepare(),
  };
}
