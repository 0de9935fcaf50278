import type { Sql } from './database.ts';

/** The name of a library folder's own workspace, and the one that commands mean unless told. */
export const DEFAULT_WORKSPACE = 'library';

export interface WorkspaceRef {
  key: number;
  /** The library's id, as clients and stamps know it. */
  id: string;
}

export interface WorkspaceRow extends WorkspaceRef {
  name: string;
  /** Bytes of stored versions, the trash included. */
  used: number;
  quota: number | null;
}

export type NewWorkspace = Pick<WorkspaceRow, 'id' | 'name' | 'quota'>;

const COLUMNS = 'key, id, name, used, quota';

/** Oldest first. */
export function listWorkspaces(sql: Sql): Promise<WorkspaceRow[]> {
  return sql.all(`select ${COLUMNS} from workspaces order by key`);
}

export function oldestWorkspace(sql: Pick<Sql, 'get'>): Promise<WorkspaceRow | undefined> {
  return sql.get(`select ${COLUMNS} from workspaces order by key limit 1`);
}

export function findWorkspace(
  sql: Pick<Sql, 'get'>,
  by: 'id' | 'name',
  value: string,
): Promise<WorkspaceRow | undefined> {
  return sql.get(`select ${COLUMNS} from workspaces where ${by} = ?`, value);
}

/** Undefined if the id or the name is taken. */
export function insertWorkspace(
  sql: Sql,
  { id, name, quota }: NewWorkspace,
  now: number,
): Promise<WorkspaceRow | undefined> {
  const statement = `insert into workspaces (id, name, quota, tidied_at, scrubbed_at) values (?, ?, ?, ?, ?)
    on conflict do nothing returning ${COLUMNS}`;
  return sql.get(statement, id, name, quota, now, now);
}
