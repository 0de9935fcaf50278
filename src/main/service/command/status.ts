import { resolve } from 'node:path';
import { explain, hasCode } from '../../../shared/errors.ts';
import type { commandCalls } from '../../../shared/ipc/commands.ts';
import type { Handlers } from '../../../shared/ipc/contract.ts';
import { notReady } from '../../phone/failures.ts';
import { folderInfo } from '../../phone/folder/identity.ts';
import type { Reach } from '../status/status.ts';
import type { Command } from './command.ts';

export function statusHandlers(command: Command): Handlers<typeof commandCalls.status> {
  const { status } = command.service;
  return {
    'status.check': () => withReach(command, (reach) => status.check(reach), 'any'),
    'status.places': (photoId) => withReach(command, (reach) => status.placesOf(photoId, reach)),
  };
}

/** Gives `work` the command's folder, or else the phones on adb. For `known` ones alone, adb may not be needed. */
export async function withReach<T>(
  command: Command,
  work: (reach: Reach) => Promise<T>,
  which: 'known' | 'any' = 'known',
): Promise<T> {
  const engine: Reach['engine'] = () => command.engine();
  const { folder } = command.caller;
  if (folder !== undefined) return work({ engine, connected: [await folderOf(command, folder)] });
  const knowsOne = command.service.session.home.albums.phones().some(({ kind }) => kind === 'adb');
  if (which === 'known' && !knowsOne) return work({ engine, connected: [] });

  const { choices } = command.service.session.home;
  const bridge = (await import('../../phone/adb/bridge.ts')).createBridge();
  try {
    const { connections } = await bridge.connections();
    // A phone that is listed twice is reached by the connection that works.
    const readyLast = connections.toSorted(
      (a, b) => Number(a.state === 'ready') - Number(b.state === 'ready'),
    );
    const connected = readyLast.map(({ address, phoneId, name, state }): Reach['connected'][number] => {
      const info = choices.info({ id: phoneId ?? address, name, kind: 'adb' } as const);
      if (state !== 'ready') return { info, obstacle: notReady(state).message };
      return {
        info,
        async use(work) {
          const phone = choices.named(await bridge.open(address));
          return work(phone).finally(() => phone.close());
        },
      };
    });
    return await work({ engine, connected });
  } finally {
    await bridge.close();
  }
}

async function folderOf(command: Command, folder: string): Promise<Reach['connected'][number]> {
  try {
    const phone = await command.phone();
    return { info: phone.info, use: (work) => work(phone) };
  } catch (error) {
    if (!hasCode(error, 'phone-unavailable')) throw error;
    return { info: folderInfo(resolve(command.locate(folder))), obstacle: explain(error) };
  }
}
