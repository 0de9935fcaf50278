import type { Command } from 'commander';
import { AlbumenError } from '../../shared/errors.ts';
import { forgettingNotice } from '../../shared/forgetting.ts';
import type { Connections, PhoneInfo, PhoneState } from '../../shared/phone.ts';
import { PHONE_ADVICE } from '../../shared/phone-advice.ts';
import { notEmpty } from '../arguments.ts';
import { columns, indent, section, table, when } from '../format.ts';
import { inSession } from '../session.ts';
import { confirm, tell } from '../terminal.ts';

interface Listed extends Omit<PhoneInfo, 'id'> {
  /** Null until the phone answers. */
  id: string | null;
  /** What `ANDROID_SERIAL` or `--folder` takes to choose it. */
  address: string;
  state: PhoneState;
}

export function addPhones(program: Command): void {
  const group = program
    .command('phones')
    .description('list the phones that are plugged in')
    .action((_options, command: Command) =>
      inSession(command, 'none', async (call) => {
        const found = await call('phones.connected');
        const phones: Listed[] =
          'folder' in found ? [{ ...found.info, address: found.folder, state: 'ready' }] : pluggedIn(found);
        const rows = phones.map(({ name, id, address, state }) => [name, id ?? '', address, state]);
        return {
          json: phones,
          text: () => (rows.length === 0 ? [] : columns([['NAME', 'ID', 'ADDRESS', 'STATE'], ...rows])),
        };
      }),
    );

  group
    .command('pair')
    .description('pair with a phone over Wi-Fi, once for each computer')
    .argument('<address>', 'under "Pair device with pairing code" on the phone, like 192.168.1.20:37099')
    .argument('<code>', 'the six digits shown with it')
    .action((address: string, code: string, _options, command: Command) =>
      inSession(command, 'none', async (call) => {
        await call('phones.overWifi', { address, code });
        const next = 'Now run "albumen phones connect" with the address on the Wireless debugging screen.';
        return { json: { address }, text: () => [`Paired with ${address}.`, next] };
      }),
    );

  group
    .command('connect')
    .description('connect to a paired phone over Wi-Fi')
    .argument('<address>', 'on the phone’s Wireless debugging screen, like 192.168.1.20:41235')
    .action((address: string, _options, command: Command) =>
      inSession(command, 'none', async (call) => {
        await call('phones.overWifi', { address });
        return { json: { address }, text: () => [`Connected to ${address}.`] };
      }),
    );

  group
    .command('known')
    .description('list every phone that is remembered, plugged in or not')
    .action((_options, command: Command) =>
      inSession(command, 'read', async (call) => {
        const known = await call('phones.known');
        const rows = known.map(({ name, id, lastSeenAt, previews }) => [
          name,
          id,
          lastSeenAt === null ? 'not on this computer' : when(lastSeenAt),
          String(previews),
        ]);
        return {
          json: known,
          text: () => table(['NAME', 'ID', 'LAST SEEN', 'PREVIEWS'], rows, 'No phone is known.'),
        };
      }),
    );

  group
    .command('forget')
    .description('forget a phone that is gone for good, and stop guarding the originals of its previews')
    .argument('<id>', 'from "albumen phones known"', notEmpty)
    .option('--yes', 'do not ask first')
    .action((phoneId: string, { yes }: { yes?: boolean }, command: Command) =>
      inSession(command, 'write', async (call) => {
        const record = await call('phones.record', { phoneId });
        tell(section(`Forgetting ${record.name}:`, forgettingNotice(record)));
        if (!yes && process.stdin.isTTY && !(await confirm(`Forget ${record.name}?`)))
          throw new AlbumenError(
            'misuse',
            'The phone was not forgotten.',
            'To forget it, answer y or add --yes.',
          );
        await call('phones.forget', { phoneId });
        return { json: record, text: () => [`Forgot ${record.name}.`] };
      }),
    );
}

function pluggedIn(found: Connections): Listed[] {
  for (const state of new Set([found.state, ...found.connections.map((connection) => connection.state)])) {
    if (state !== 'ready') tell([PHONE_ADVICE[state].title, ...indent(PHONE_ADVICE[state].steps)]);
  }
  return found.connections.map(({ phoneId, name, address, state }) => ({
    id: phoneId,
    name,
    kind: 'adb',
    address,
    state,
  }));
}
