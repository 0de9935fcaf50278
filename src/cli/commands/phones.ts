import type { Command } from 'commander';
import type { Connections, PhoneInfo, PhoneState } from '../../shared/phone.ts';
import { PHONE_ADVICE } from '../../shared/phone-advice.ts';
import { columns, indent } from '../format.ts';
import { inSession } from '../session.ts';
import { tell } from '../terminal.ts';

interface Listed extends Omit<PhoneInfo, 'id'> {
  /** Null until the phone answers. */
  id: string | null;
  /** What `ANDROID_SERIAL` or `--folder` takes to choose it. */
  address: string;
  state: PhoneState;
}

export function addPhones(program: Command): void {
  program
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
