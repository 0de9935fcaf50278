import { misuse } from '../../shared/errors.ts';
import { forgettingNotice } from '../../shared/forgetting.ts';
import type { Connections, PhoneInfo, PhoneState } from '../../shared/phone.ts';
import { adviceFor, type Circumstances, DEBUGGING_STEPS, PHONE_ADVICE } from '../../shared/phone-advice.ts';
import { notEmpty } from '../arguments.ts';
import { columns, indent, section, when } from '../format.ts';
import { listed, said } from '../session.ts';
import type { Subcommand } from '../subcommand.ts';
import { confirm, tell } from '../terminal.ts';
import { addProfiles } from './profiles.ts';

interface Listed extends Omit<PhoneInfo, 'id'> {
  /** Null until the phone answers. */
  id: string | null;
  /** What `ANDROID_SERIAL` or `--folder` takes to choose it. */
  address: string;
  state: PhoneState;
}

export function addPhones(program: Subcommand): void {
  const group = program
    .command('phones')
    .description('list the phones that are plugged in')
    .onService('none', async (call) => {
      const found = await call('phones.connected');
      const phones: Listed[] =
        'folder' in found ? [{ ...found.info, address: found.folder, state: 'ready' }] : pluggedIn(found);
      const rows = phones.map(({ name, id, address, state }) => [name, id ?? '', address, state]);
      return {
        json: phones,
        text: () => (rows.length === 0 ? [] : columns([['NAME', 'ID', 'ADDRESS', 'STATE'], ...rows])),
      };
    });

  group
    .command('debugging')
    .description('explain how to turn on USB debugging, which freeing space, restoring and mirroring need')
    .onService('none', async () => {
      const install = PHONE_ADVICE['no-adb'].steps;
      return said(
        { install, steps: DEBUGGING_STEPS },
        ...section('Install adb, if this computer lacks it:', install),
        ...section('Then turn on USB debugging:', DEBUGGING_STEPS),
        'It is on once "albumen phones" no longer says that it is connected over file transfer.',
      );
    });

  group
    .command('pair')
    .description('pair with a phone over Wi-Fi, once for each computer')
    .argument('<address>', 'under "Pair device with pairing code" on the phone, like 192.168.1.20:37099')
    .argument('<code>', 'the six digits shown with it')
    .onService('none', async (call, address: string, code: string) => {
      await call('phones.overWifi', { address, code });
      const next = 'Now run "albumen phones connect" with the address on the Wireless debugging screen.';
      return said({ address }, `Paired with ${address}.`, next);
    });

  group
    .command('connect')
    .description('connect to a paired phone over Wi-Fi')
    .argument('<address>', 'on the phone’s Wireless debugging screen, like 192.168.1.20:41235')
    .onService('none', async (call, address: string) => {
      await call('phones.overWifi', { address });
      return said({ address }, `Connected to ${address}.`);
    });

  group
    .command('known')
    .description('list every phone that is remembered, plugged in or not')
    .onService('read', async (call) => {
      const known = await call('phones.known');
      const rows = known.map(({ name, id, lastSeenAt, previews }) => [
        name,
        id,
        lastSeenAt === null ? 'not on this computer' : when(lastSeenAt),
        String(previews),
      ]);
      return listed(known, ['NAME', 'ID', 'LAST SEEN', 'PREVIEWS'], rows, 'No phone is known.');
    });

  addProfiles(group);

  group
    .command('forget')
    .description('forget a phone that is gone for good, and stop guarding the originals of its previews')
    .argument('<id>', 'from "albumen phones known"', notEmpty)
    .option('--yes', 'do not ask first')
    .onService('write', async (call, phoneId: string, { yes }: { yes?: boolean }) => {
      const record = await call('phones.record', { phoneId });
      tell(section(`Forgetting ${record.name}:`, forgettingNotice(record)));
      if (!yes && process.stdin.isTTY && !(await confirm(`Forget ${record.name}?`)))
        throw misuse('The phone was not forgotten.', 'To forget it, answer y or add --yes.');
      await call('phones.forget', { phoneId });
      return said(record, `Forgot ${record.name}.`);
    });
}

function pluggedIn(found: Connections): Listed[] {
  const states: (Circumstances & { state: PhoneState })[] =
    found.connections.length > 0 ? found.connections : [found];
  const advice = states.flatMap((each) => (each.state === 'ready' ? [] : adviceFor(each.state, each)));
  for (const { title, steps } of new Set(advice)) tell([title, ...indent(steps)]);
  for (const { name, kind, state } of found.connections) {
    if (kind === 'mtp' && state === 'ready')
      tell([`${name} is connected over file transfer, which is enough to back it up.`]);
  }
  return found.connections.map(
    ({ phoneId, name, address, state, kind }): Listed => ({
      id: phoneId,
      name,
      kind: kind ?? 'adb',
      address,
      state,
    }),
  );
}
