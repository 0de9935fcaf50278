import type { Storage } from '../storage.ts';
import type { WorkspaceRef } from './workspaces.ts';

/** Keeps each transaction short. */
const BATCH_SIZE = 200;

/** The last change of the unbroken run of old ones: clocks of different processes need not agree. */
const HORIZON = `select max(position) as position from changes where workspace = ? and position < coalesce(
  (select position from changes where workspace = ? and made_at > ? order by position limit 1), ?)`;

const TOMBSTONES = `select id from photos where workspace = ? and position <= ? and not exists (
    select 1 from versions
    where versions.workspace = photos.workspace and photo_id = photos.id and state <> 'purged'
  ) limit ${BATCH_SIZE}`;

const FORGET_OPERATIONS = `delete from operations
  where workspace = ? and version_id in (select id from versions where workspace = ? and photo_id = ?)`;

/**
 * Forgets the changes made up to this time, and the photos that were by then purged in every version.
 * The changes go first, so any cursor that could miss one of those tombstones is already void.
 */
export async function forgetHistory(
  { database }: Storage,
  { key }: WorkspaceRef,
  time: number,
): Promise<void> {
  const horizon = await database.write(key, async (sql) => {
    const row = await sql.get<{ position: number | null }>(HORIZON, key, key, time, Number.MAX_SAFE_INTEGER);
    const compared = await sql.get<{ logged: number }>('select logged from workspaces where key = ?', key);
    // Later changes have yet to be compared with the log, where they would pass for ones that were lost.
    const position = Math.min(row?.position ?? 0, compared?.logged ?? 0);
    // The change at the horizon stays: a cursor there has missed nothing, and positions count on from it.
    await sql.run('delete from changes where workspace = ? and position < ?', key, position);
    return position;
  });
  for (let more = horizon > 0; more; ) {
    more = await database.write(key, async (sql) => {
      const tombstones = await sql.all<{ id: string }>(TOMBSTONES, key, horizon);
      for (const { id } of tombstones) {
        await sql.run(FORGET_OPERATIONS, key, key, id);
        await sql.run('delete from versions where workspace = ? and photo_id = ?', key, id);
        await sql.run('delete from photos where workspace = ? and id = ?', key, id);
      }
      return tombstones.length === BATCH_SIZE;
    });
  }
}
