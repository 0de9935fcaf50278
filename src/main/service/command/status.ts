import { resolve } from 'node:path';
import { explain, hasCode } from '../../../shared/errors.ts';
import type { commandCalls } from '../../../shared/ipc/commands.ts';
import type { Handlers } from '../../../shared/ipc/contract.ts';
import { notReady } from '../../phone/failures.ts';
import { folderInfo } from '../../phone/folder/identity.ts';
import { withBridges } from '../../phone/with-bridges.ts';
import type { Reach } from '../status/status.ts';
import type { Command } from './command.ts';

export function statusHandlers(command: Command): Handlers<typeof commandCalls.status> {
  const { status } = command.service;
  return {
    'status.check': () => withReach(command, (reach) => status.check(reach), 'any'),
    'status.places': (photoId) => withReach(command, (reach) => status.placesOf(photoId, reach)),
  };
}

/** Gives `work` the command's folder, or else the phones that are plugged in, or only looks for `known` ones. */
export async function withReach<T>(
  command: Command,
  work: (reach: Reach) => Promise<T>,
  which: 'known' | 'any' = 'known',
): Promise<T> {
  const engine: Reach['engine'] = () => command.engine();
  const { folder } = command.caller;
  if (folder !== undefined) return work({ engine, connected: [await folderOf(command, folder)] });
  const { albums, choices } = command.service.session.home;
  const known = albums.phones().flatMap(({ id, kind }) => (kind === 'folder' ? [] : id));
  if (which === 'known' && known.length === 0) return work({ engine, connected: [] });

  return withBridges(async (bridges) => {
    const { connections } = await (which === 'known' ? bridges.connectionsOf(known) : bridges.connections());
    // A phone that is listed twice is reached by the connection that works.
    const readyLast = connections.toSorted(
      (a, b) => Number(a.state === 'ready') - Number(b.state === 'ready'),
    );
    const connected = readyLast.map((connection): Reach['connected'][number] => {
      const { address, phoneId, name, state, kind = 'adb' } = connection;
      const info = choices.info({ id: phoneId ?? address, name, kind } as const);
      if (state !== 'ready') return { info, obstacle: notReady(state, connection).message };
      return {
        info,
        async use(work) {
          const phone = choices.named(await bridges.open(connection));
          return work(phone).finally(() => phone.close());
        },
      };
    });
    return work({ engine, connected });
  });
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
