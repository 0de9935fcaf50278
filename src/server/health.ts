import type { Sql } from '../store/sql/database.ts';
import { unpublishedObjects } from '../store/sql/unpublished.ts';
import type { WorkspaceRef } from '../store/sql/workspaces.ts';
import type { Storage, StoredWorkspace } from '../store/storage.ts';
import type { Health } from './protocol/schemas.ts';

/** The bounds on a key that take in one workspace, or all. */
function keysOf(workspace?: WorkspaceRef): [number, number] {
  return workspace ? [workspace.key, workspace.key] : [0, Number.MAX_SAFE_INTEGER];
}

/** Blocks that have been uploaded and await their commit. */
export async function pendingBytes(sql: Pick<Sql, 'get'>, workspace?: WorkspaceRef): Promise<number> {
  const statement = 'select sum(size) as size from loose_blocks where workspace between ? and ?';
  return (await sql.get<{ size: number | null }>(statement, ...keysOf(workspace)))?.size ?? 0;
}

export function recordPosition({ database }: Storage, tokenId: string, position: number): Promise<void> {
  return database.write(null, (sql) =>
    sql.run('update tokens set position = ? where id = ?', position, tokenId),
  );
}

/** Records the size of the objects that are neither a version nor a loose block. */
export async function measureLeaks(storage: Storage, workspace: StoredWorkspace): Promise<void> {
  const { key, content } = workspace;
  let leaked = 0;
  for await (const object of unpublishedObjects(storage, workspace)) leaked += await content.sizeOf(object);
  const statement = 'update workspaces set leaked = ? where key = ? and leaked <> ?';
  await storage.database.write(key, (sql) => sql.run(statement, leaked, key, leaked));
}

const TOTALS = `select sum(commits) as commits, sum(conflicts) as conflicts, sum(leaked) as leaked
  from workspaces where key between ? and ?`;

const DAMAGED =
  'select count(*) as count from versions where damaged = 1 and archived = 0 and workspace between ? and ?';

const OLDEST_CURSOR = `select device, since from (
    select device, (
      select made_at from changes
      where changes.workspace = tokens.workspace and changes.position > tokens.position
      order by changes.position limit 1
    ) as since
    from tokens where workspace between ? and ? and revoked_at is null and position is not null
  ) as devices where since is not null order by since limit 1`;

/** The figures of one workspace, or of all. */
export function healthOf({ database, sources }: Storage, workspace?: WorkspaceRef): Promise<Health> {
  const keys = keysOf(workspace);
  return database.read(async (sql) => {
    const totals = await sql.get<Record<'commits' | 'conflicts' | 'leaked', number | null>>(TOTALS, ...keys);
    const oldest = await sql.get<{ device: string; since: number }>(OLDEST_CURSOR, ...keys);
    return {
      commits: totals?.commits ?? 0,
      conflicts: totals?.conflicts ?? 0,
      oldestCursor: oldest
        ? { device: oldest.device, behindMs: Math.max(sources.now() - oldest.since, 0) }
        : null,
      orphanBytes: (totals?.leaked ?? 0) + (await pendingBytes(sql, workspace)),
      failedChecks: (await sql.get<{ count: number }>(DAMAGED, ...keys))?.count ?? 0,
    };
  });
}
