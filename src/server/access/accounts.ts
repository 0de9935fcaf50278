// Who may use which workspace. Whatever takes access away waits for the workspace's turn, so that no
// commit which it should have stopped can finish after it.

import { randomBytes } from 'node:crypto';
import { misuse } from '../../shared/errors.ts';
import type { Role } from '../../shared/roles.ts';
import type { Sql } from '../../store/sql/database.ts';
import { findWorkspace, type WorkspaceRow } from '../../store/sql/workspaces.ts';
import type { Storage } from '../../store/storage.ts';
import { TOKEN_PREFIX } from '../protocol/limits.ts';
import { hashToken } from './grants.ts';

export interface Member {
  user: string;
  workspace: string;
  role: Role;
}

export interface Device {
  user: string;
  workspace: string;
  device: string;
}

export interface TokenRow extends Device {
  id: string;
  createdAt: number;
  revokedAt: number | null;
}

function requireName(kind: string, name: string): void {
  if (/^[^\p{Cc}]{1,100}$/u.test(name) && name === name.trim()) return;
  const advice = 'Use 1 to 100 characters, with no control characters and no space at either end.';
  throw misuse(`"${name}" cannot be the name of a ${kind}.`, advice);
}

async function requireUser(sql: Pick<Sql, 'get'>, name: string): Promise<void> {
  if (await sql.get('select name from users where name = ?', name)) return;
  throw misuse(`There is no user ${name}.`, 'Add one with "albumen server user add".');
}

async function requireMember(sql: Sql, user: string, { key, name }: WorkspaceRow): Promise<void> {
  await requireUser(sql, user);
  if (await sql.get('select role from members where user_name = ? and workspace = ?', user, key)) return;
  throw misuse(`${user} has no role in ${name}.`, 'Give one with "albumen server member set".');
}

async function requireWorkspace({ database }: Storage, name: string): Promise<WorkspaceRow> {
  const workspace = await findWorkspace(database, 'name', name);
  if (workspace) return workspace;
  throw misuse(`There is no workspace ${name}.`, 'Add it with "albumen server workspace add".');
}

export async function addWorkspace(
  storage: Storage,
  name: string,
  quota: number | null,
): Promise<WorkspaceRow> {
  requireName('workspace', name);
  const taken = await findWorkspace(storage.database, 'name', name);
  const added = !taken && (await storage.addWorkspace({ id: storage.sources.newId(), name, quota }));
  if (!added) throw misuse(`There is already a workspace ${name}.`, 'Choose another name.');
  return added;
}

export async function setQuota(storage: Storage, name: string, quota: number | null): Promise<void> {
  const { key } = await requireWorkspace(storage, name);
  await storage.database.write(key, (sql) =>
    sql.run('update workspaces set quota = ? where key = ?', quota, key),
  );
}

export async function addUser({ database }: Storage, name: string): Promise<void> {
  requireName('user', name);
  const statement = 'insert into users (name) values (?) on conflict do nothing returning name';
  if (await database.write(null, (sql) => sql.get(statement, name))) return;
  throw misuse(`There is already a user ${name}.`, 'Choose another name.');
}

export function listUsers({ database }: Storage): Promise<{ name: string }[]> {
  return database.read((sql) => sql.all('select name from users order by name'));
}

/** Revokes the user's tokens. Photos belong to their workspaces, and stay. */
export async function removeUser(storage: Storage, name: string): Promise<void> {
  await requireUser(storage.database, name);
  for (const { user, workspace } of await listMembers(storage)) {
    if (user === name) await removeMember(storage, user, workspace);
  }
  await storage.database.write(null, (sql) => sql.run('delete from users where name = ?', name));
}

export async function setMember(storage: Storage, { user, workspace, role }: Member): Promise<void> {
  const { key } = await requireWorkspace(storage, workspace);
  await storage.database.write(key, async (sql) => {
    await requireUser(sql, user);
    const statement = `insert into members (user_name, workspace, role) values (?, ?, ?)
      on conflict (workspace, user_name) do update set role = excluded.role`;
    await sql.run(statement, user, key, role);
  });
}

/** Revokes the user's tokens for the workspace, so that a later role does not bring them back. */
export async function removeMember(storage: Storage, user: string, name: string): Promise<void> {
  const workspace = await requireWorkspace(storage, name);
  await storage.database.write(workspace.key, async (sql) => {
    await requireMember(sql, user, workspace);
    await sql.run('delete from members where user_name = ? and workspace = ?', user, workspace.key);
    const revoke =
      'update tokens set revoked_at = ? where user_name = ? and workspace = ? and revoked_at is null';
    await sql.run(revoke, storage.sources.now(), user, workspace.key);
  });
}

export function listMembers({ database }: Storage): Promise<Member[]> {
  const statement = `select user_name as "user", name as workspace, role
    from members join workspaces on key = members.workspace order by name, user_name`;
  return database.read((sql) => sql.all(statement));
}

/** This is the only time the token is seen: just its hash is kept. */
export async function addToken(storage: Storage, holder: Device): Promise<{ id: string; token: string }> {
  const { user, device } = holder;
  requireName('device', device);
  const workspace = await requireWorkspace(storage, holder.workspace);
  const id = randomBytes(8).toString('hex');
  const token = TOKEN_PREFIX + randomBytes(32).toString('base64url');
  await storage.database.write(workspace.key, async (sql) => {
    await requireMember(sql, user, workspace);
    const statement = `insert into tokens (id, hash, user_name, workspace, device, created_at)
      values (?, ?, ?, ?, ?, ?)`;
    await sql.run(statement, id, hashToken(token), user, workspace.key, device, storage.sources.now());
  });
  return { id, token };
}

export function listTokens({ database }: Storage): Promise<TokenRow[]> {
  const statement = `select tokens.id, user_name as "user", name as workspace, device,
      created_at as "createdAt", revoked_at as "revokedAt"
    from tokens join workspaces on key = tokens.workspace order by created_at, tokens.id`;
  return database.read((sql) => sql.all(statement));
}

export async function revokeToken({ database, sources }: Storage, id: string): Promise<void> {
  const token = await database.get<{ workspace: number }>('select workspace from tokens where id = ?', id);
  if (!token) throw misuse(`There is no token ${id}.`, 'Find its id with "albumen server token list".');
  await database.write(token.workspace, (sql) =>
    sql.run('update tokens set revoked_at = ? where id = ? and revoked_at is null', sources.now(), id),
  );
}
