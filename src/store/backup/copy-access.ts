import type { Value } from '../sql/database.ts';
import type { WorkspaceRow } from '../sql/workspaces.ts';
import type { Storage } from '../storage.ts';
import type { Leader } from './merge-record.ts';

export interface Side {
  storage: Storage;
  workspace: WorkspaceRow;
}

const TABLES = {
  members: ['user_name', 'role'],
  tokens: ['id', 'hash', 'user_name', 'device', 'created_at', 'revoked_at'],
};

/**
 * Copies a workspace's settings, members and tokens. Where the target leads, it takes them only if it has
 * nobody yet, and the settings only if it has no photos either: a restore must not undo a revocation on a
 * server that is in use.
 */
export async function copyAccess(from: Side, to: Side, leader: Leader): Promise<void> {
  const { key } = to.workspace;
  const source = await from.storage.database.read(async (sql) => {
    const rows = (table: keyof typeof TABLES): Promise<Record<string, Value>[]> =>
      sql.all(`select ${TABLES[table].join(', ')} from ${table} where workspace = ?`, from.workspace.key);
    const settings = 'select quota, retention_days as days from workspaces where key = ?';
    return {
      members: await rows('members'),
      tokens: await rows('tokens'),
      settings: await sql.get<{ quota: Value; days: Value }>(settings, from.workspace.key),
    };
  });

  await to.storage.database.write(key, async (sql) => {
    const keeps = async (table: string): Promise<boolean> =>
      leader === 'target' &&
      !!(await sql.get(`select workspace from ${table} where workspace = ? limit 1`, key));
    if ((await keeps('members')) || (await keeps('tokens'))) return;
    const { quota = null, days = null } = source.settings ?? {};
    if (!(await keeps('changes'))) {
      await sql.run('update workspaces set quota = ?, retention_days = ? where key = ?', quota, days, key);
    }
    for (const table of ['members', 'tokens'] as const) {
      const columns = TABLES[table];
      const insert = `insert into ${table} (workspace, ${columns.join(', ')}) values (?${', ?'.repeat(columns.length)})`;
      await sql.run(`delete from ${table} where workspace = ?`, key);
      for (const row of source[table])
        await sql.run(insert, key, ...columns.map((column) => row[column] ?? null));
    }
    for (const { user_name: name = null } of source.members) {
      await sql.run('insert into users (name) values (?) on conflict do nothing', name);
    }
  });
}
