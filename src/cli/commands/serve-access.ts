import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import type * as Accounts from '../../server/access/accounts.ts';
import { ROLES, type Role } from '../../shared/roles.ts';
import { DEFAULT_WORKSPACE, listWorkspaces } from '../../store/sql/workspaces.ts';
import type { Storage } from '../../store/storage.ts';
import { bytes, table, when } from '../format.ts';
import type { Answer } from '../session.ts';
import { tell } from '../terminal.ts';
import { onStorage } from './serve-storage.ts';

type InWorkspace = { workspace: string };

const FIRST_STEPS = `
To let a first computer in:
  albumen server user add admin
  albumen server member set admin owner
  albumen server token add admin laptop`;

export function addAccess(server: Command): void {
  server.addHelpText('after', FIRST_STEPS);
  addUsers(server.command('user').description('people'));
  addWorkspaces(server.command('workspace').description('libraries, which share nothing with each other'));
  addMembers(server.command('member').description("people's roles in workspaces"));
  addTokens(server.command('token').description('one for each device'));
}

function withAccounts(
  command: Command,
  work: (accounts: typeof Accounts, storage: Storage) => Promise<Answer>,
  opening?: { create: true },
): Promise<void> {
  return onStorage(
    command,
    async (storage) => work(await import('../../server/access/accounts.ts'), storage),
    opening,
  );
}

function said(json: unknown, sentence: string): Answer {
  return { json, text: () => [sentence] };
}

function workspaceOption(): Option {
  return new Option('--workspace <name>').default(DEFAULT_WORKSPACE);
}

function gigabytes(text: string): number {
  if (!/^\d{1,6}(\.\d{1,9})?$/.test(text))
    throw new InvalidArgumentError('It must be a number of gigabytes.');
  return Math.round(Number(text) * 1e9);
}

function addUsers(user: Command): void {
  user.command('add <name>').action((name: string, _options, command: Command) =>
    withAccounts(
      command,
      async ({ addUser }, storage) => {
        await addUser(storage, name);
        return said({ name }, `Added the user ${name}.`);
      },
      { create: true },
    ),
  );
  user.command('list').action((_options, command: Command) =>
    withAccounts(command, async ({ listUsers }, storage) => {
      const names = await listUsers(storage);
      const rows = names.map((name) => [name]);
      return {
        json: names.map((name) => ({ name })),
        text: () => table(['User'], rows, 'There are no users.'),
      };
    }),
  );
  user
    .command('remove <name>')
    .description('revoke their tokens and roles; photos stay')
    .action((name: string, _options, command: Command) =>
      withAccounts(command, async ({ removeUser }, storage) => {
        await removeUser(storage, name);
        return said({ name }, `Removed the user ${name}.`);
      }),
    );
}

function addWorkspaces(workspace: Command): void {
  workspace
    .command('add <name>')
    .option('--quota <gigabytes>', 'the most it may hold, trash included', gigabytes)
    .action((name: string, { quota }: { quota?: number }, command: Command) =>
      withAccounts(
        command,
        async ({ addWorkspace }, storage) => {
          const { key, ...added } = await addWorkspace(storage, name, quota ?? null);
          return said(added, `Added the workspace ${name}.`);
        },
        { create: true },
      ),
    );
  workspace.command('list').action((_options, command: Command) =>
    onStorage(command, async ({ database }) => {
      const all = (await database.read(listWorkspaces)).map(({ key, ...row }) => row);
      const rows = all.map(({ name, used, quota, id }) => [
        name,
        bytes(used),
        quota === null ? 'none' : bytes(quota),
        id,
      ]);
      return {
        json: all,
        text: () => table(['WORKSPACE', 'USED', 'QUOTA', 'ID'], rows, 'There are no workspaces.'),
      };
    }),
  );
  workspace
    .command('quota <name>')
    .description('set the most it may hold')
    .argument('<gigabytes>', 'a number, or "none"', (text) => (text === 'none' ? text : gigabytes(text)))
    .action((name: string, given: number | 'none', _options, command: Command) =>
      withAccounts(command, async ({ setQuota }, storage) => {
        const quota = given === 'none' ? null : given;
        await setQuota(storage, name, quota);
        return said(
          { name, quota },
          quota === null ? `${name} has no quota.` : `${name} may hold ${bytes(quota)}.`,
        );
      }),
    );
}

function addMembers(member: Command): void {
  member
    .command('set <user>')
    .description('give a role, or change it')
    .addArgument(new Argument('<role>').choices(ROLES))
    .addOption(workspaceOption())
    .action((user: string, role: Role, { workspace }: InWorkspace, command: Command) =>
      withAccounts(command, async ({ setMember }, storage) => {
        await setMember(storage, { user, workspace, role });
        return said({ user, workspace, role }, `${user} has the role ${role} in ${workspace}.`);
      }),
    );
  member.command('list').action((_options, command: Command) =>
    withAccounts(command, async ({ listMembers }, storage) => {
      const members = await listMembers(storage);
      const rows = members.map(({ workspace, user, role }) => [workspace, user, role]);
      return { json: members, text: () => table(['WORKSPACE', 'USER', 'ROLE'], rows, 'Nobody has a role.') };
    }),
  );
  member
    .command('remove <user>')
    .description('take their role away, and revoke their tokens for the workspace')
    .addOption(workspaceOption())
    .action((user: string, { workspace }: InWorkspace, command: Command) =>
      withAccounts(command, async ({ removeMember }, storage) => {
        await removeMember(storage, user, workspace);
        return said({ user, workspace }, `${user} no longer has a role in ${workspace}.`);
      }),
    );
}

function addTokens(token: Command): void {
  token
    .command('add <user> <device>')
    .description('make a token and print it')
    .addOption(workspaceOption())
    .action((user: string, device: string, { workspace }: InWorkspace, command: Command) =>
      withAccounts(command, async ({ addToken }, storage) => {
        const added = await addToken(storage, { user, device, workspace });
        tell([`Enter this token on ${device}. It cannot be shown again.`]);
        return said({ ...added, user, device, workspace }, added.token);
      }),
    );
  token.command('list').action((_options, command: Command) =>
    withAccounts(command, async ({ listTokens }, storage) => {
      const tokens = await listTokens(storage);
      const rows = tokens.map(({ id, workspace, user, device, createdAt, revokedAt }) => [
        ...[id, workspace, user, device, when(createdAt)],
        revokedAt === null ? '' : when(revokedAt),
      ]);
      const headings = ['ID', 'WORKSPACE', 'USER', 'DEVICE', 'MADE', 'REVOKED'];
      return { json: tokens, text: () => table(headings, rows, 'There are no tokens.') };
    }),
  );
  token.command('revoke <id>').action((id: string, _options, command: Command) =>
    withAccounts(command, async ({ revokeToken }, storage) => {
      await revokeToken(storage, id);
      return said({ id }, `Revoked the token ${id}.`);
    }),
  );
}
