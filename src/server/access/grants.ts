import { hash } from 'node:crypto';
import prettyBytes from 'pretty-bytes';
import { AlbumenError, type ErrorCode } from '../../shared/errors.ts';
import { allows, type Role } from '../../shared/roles.ts';
import type { Sql } from '../../store/sql/database.ts';
import type { Guard } from '../../store/sql/metadata.ts';
import type { WorkspaceRow } from '../../store/sql/workspaces.ts';

/** What a token may do just now, and in which workspace. */
export interface Grant extends WorkspaceRow {
  tokenId: string;
  tokenHash: string;
  user: string;
  device: string;
  role: Role;
  /** How far its device has been given the change feed. */
  position: number | null;
}

/** The server will not do this for this caller. */
export class Refusal extends AlbumenError {
  readonly status: number;

  constructor(status: number, code: ErrorCode, message: string, advice: string) {
    super(code, message, advice);
    this.status = status;
  }
}

const GRANT = `select workspaces.key, workspaces.id, workspaces.name, used, quota, role, device, position,
    tokens.id as "tokenId", hash as "tokenHash", tokens.user_name as "user"
  from tokens
  join members on members.user_name = tokens.user_name and members.workspace = tokens.workspace
  join workspaces on workspaces.key = tokens.workspace
  where hash = ? and revoked_at is null`;

/** A token is 256 random bits, so a slow hash would add nothing. */
export function hashToken(token: string): string {
  return hash('sha256', token);
}

export function findGrant(sql: Pick<Sql, 'get'>, tokenHash: string): Promise<Grant | undefined> {
  return sql.get(GRANT, tokenHash);
}

export function unknownToken(): Refusal {
  return new Refusal(
    401,
    'library-unavailable',
    'The server does not accept this token: it is missing, mistyped or revoked.',
    'Ask whoever runs the server for a new one.',
  );
}

export function requireRole({ role, name }: Grant, needed: Role): void {
  if (allows(role, needed)) return;
  if (needed === 'owner') {
    throw new Refusal(403, 'misuse', `Only an owner of ${name} may do this.`, 'Ask an owner to do it.');
  }
  const advice = 'Ask whoever runs the server to make you an editor.';
  throw new Refusal(403, 'library-unavailable', `You may view ${name}, but not change it.`, advice);
}

export function requireRoom({ name, used, quota }: Grant, size: number): void {
  if (quota === null || used + size <= quota) return;
  throw new Refusal(
    507,
    'library-full',
    `The library ${name} has no room for this within its quota of ${prettyBytes(quota)}.`,
    'Empty its trash, or ask whoever runs the server for more.',
  );
}

/** Asks again in the transaction that commits, so that nothing is written after a revocation. */
export function guardFor({ tokenHash }: Grant, needed: Role): Guard {
  return async (sql, grown) => {
    const grant = await findGrant(sql, tokenHash);
    if (!grant) throw unknownToken();
    requireRole(grant, needed);
    if (grown > 0) requireRoom(grant, 0);
  };
}
