import type { Command } from 'commander';
import type { PhoneInfo, PhoneState } from '../../shared/phone.ts';
import { PHONE_ADVICE } from '../../shared/phone-advice.ts';
import { columns, indent } from '../format.ts';
import { type GlobalOptions, printAnswer } from '../session.ts';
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
    .action(async (_options, command: Command) => {
      const { folder } = command.optsWithGlobals<GlobalOptions>();
      const phones = folder === undefined ? await pluggedIn() : [await folderAsPhone(folder)];
      const rows = phones.map(({ name, id, address, state }) => [name, id ?? '', address, state]);
      printAnswer(command, {
        json: phones,
        text: () => (rows.length === 0 ? [] : columns([['NAME', 'ID', 'ADDRESS', 'STATE'], ...rows])),
      });
    });
}

async function pluggedIn(): Promise<Listed[]> {
  const { createBridge } = await import('../../main/phone/adb/bridge.ts');
  const bridge = createBridge();
  const found = await bridge.connections().finally(() => bridge.close());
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

async function folderAsPhone(folder: string): Promise<Listed> {
  const { openFolderPhone } = await import('../../main/phone/folder/folder-phone.ts');
  const { identifyCard } = await import('../../main/service/home/cards.ts');
  const { homeFolder } = await import('../../main/service/home/folder.ts');
  const phone = await openFolderPhone(folder, (root) => identifyCard(homeFolder(), root));
  await phone.close();
  return { ...phone.info, address: folder, state: 'ready' };
}
