import { Argument, InvalidArgumentError, Option } from 'commander';
import * as accounts from '../../server/access/accounts.ts';
import { ROLES, type Role } from '../../shared/roles.ts';
import { DEFAULT_WORKSPACE, listWorkspaces } from '../../store/sql/workspaces.ts';
import { bytes, when } from '../format.ts';
import { listed, said } from '../session.ts';
import type { Subcommand } from '../subcommand.ts';
import { tell } from '../terminal.ts';

type InWorkspace = { workspace: string };

const FIRST_STEPS = `
To let a first computer in:
  albumen server user add admin
  albumen server member set admin owner
  albumen server token add admin laptop`;

export function addAccess(server: Subcommand): void {
  server.addHelpText('after', FIRST_STEPS);
  addUsers(server.command('user').description('people'));
  addWorkspaces(server.command('workspace').description('libraries, which share nothing with each other'));
  addMembers(server.command('member').description("people's roles in workspaces"));
  addTokens(server.command('token').description('one for each device'));
}

function workspaceOption(): Option {
  return new Option('--workspace <name>').default(DEFAULT_WORKSPACE);
}

function gigabytes(text: string): number {
  if (!/^\d{1,6}(\.\d{1,9})?$/.test(text))
    throw new InvalidArgumentError('It must be a number of gigabytes.');
  return Math.round(Number(text) * 1e9);
}

function addUsers(user: Subcommand): void {
  user.command('add <name>').onStorage({ create: true }, async (storage, name: string) => {
    await accounts.addUser(storage, name);
    return said({ name }, `Added the user ${name}.`);
  });
  user.command('list').onStorage({}, async (storage) => {
    const users = await accounts.listUsers(storage);
    const rows = users.map(({ name }) => [name]);
    return listed(users, ['User'], rows, 'There are no users.');
  });
  user
    .command('remove <name>')
    .description('revoke their tokens and roles; photos stay')
    .onStorage({}, async (storage, name: string) => {
      await accounts.removeUser(storage, name);
      return said({ name }, `Removed the user ${name}.`);
    });
}

function addWorkspaces(workspace: Subcommand): void {
  workspace
    .command('add <name>')
    .option('--quota <gigabytes>', 'the most it may hold, trash included', gigabytes)
    .onStorage({ create: true }, async (storage, name: string, { quota }: { quota?: number }) => {
      const { key, ...added } = await accounts.addWorkspace(storage, name, quota ?? null);
      return said(added, `Added the workspace ${name}.`);
    });
  workspace.command('list').onStorage({}, async ({ database }) => {
    const all = (await database.read(listWorkspaces)).map(({ key, ...row }) => row);
    const limit = (quota: number | null): string => (quota === null ? 'none' : bytes(quota));
    const rows = all.map(({ name, used, quota, id }) => [name, bytes(used), limit(quota), id]);
    return listed(all, ['WORKSPACE', 'USED', 'QUOTA', 'ID'], rows, 'There are no workspaces.');
  });
  workspace
    .command('quota <name>')
    .description('set the most it may hold')
    .argument('<gigabytes>', 'a number, or "none"', (text) => (text === 'none' ? text : gigabytes(text)))
    .onStorage({}, async (storage, name: string, given: number | 'none') => {
      const quota = given === 'none' ? null : given;
      await accounts.setQuota(storage, name, quota);
      return said(
        { name, quota },
        `${name} ${quota === null ? 'has no quota' : `may hold ${bytes(quota)}`}.`,
      );
    });
}

function addMembers(member: Subcommand): void {
  member
    .command('set <user>')
    .description('give a role, or change it')
    .addArgument(new Argument('<role>').choices(ROLES))
    .addOption(workspaceOption())
    .onStorage({}, async (storage, user: string, role: Role, { workspace }: InWorkspace) => {
      await accounts.setMember(storage, { user, workspace, role });
      return said({ user, workspace, role }, `${user} has the role ${role} in ${workspace}.`);
    });
  member.command('list').onStorage({}, async (storage) => {
    const members = await accounts.listMembers(storage);
    const rows = members.map(({ workspace, user, role }) => [workspace, user, role]);
    return listed(members, ['WORKSPACE', 'USER', 'ROLE'], rows, 'Nobody has a role.');
  });
  member
    .command('remove <user>')
    .description('take their role away, and revoke their tokens for the workspace')
    .addOption(workspaceOption())
    .onStorage({}, async (storage, user: string, { workspace }: InWorkspace) => {
      await accounts.removeMember(storage, user, workspace);
      return said({ user, workspace }, `${user} no longer has a role in ${workspace}.`);
    });
}

function addTokens(token: Subcommand): void {
  token
    .command('add <user> <device>')
    .description('make a token and print it')
    .addOption(workspaceOption())
    .onStorage({}, async (storage, user: string, device: string, { workspace }: InWorkspace) => {
      const added = await accounts.addToken(storage, { user, device, workspace });
      tell([`Enter this token on ${device}. It cannot be shown again.`]);
      return said({ ...added, user, device, workspace }, added.token);
    });
  token.command('list').onStorage({}, async (storage) => {
    const tokens = await accounts.listTokens(storage);
    const rows = tokens.map(({ id, workspace, user, device, createdAt, revokedAt }) => [
      ...[id, workspace, user, device, when(createdAt)],
      revokedAt === null ? '' : when(revokedAt),
    ]);
    const headings = ['ID', 'WORKSPACE', 'USER', 'DEVICE', 'MADE', 'REVOKED'];
    return listed(tokens, headings, rows, 'There are no tokens.');
  });
  token.command('revoke <id>').onStorage({}, async (storage, id: string) => {
    await accounts.revokeToken(storage, id);
    return said({ id }, `Revoked the token ${id}.`);
  });
}
