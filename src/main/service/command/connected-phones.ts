import type { PhonesToSync } from '../../../shared/ipc/commands.ts';
import { dirOf } from '../../phone/folder/identity.ts';
import { withBridges } from '../../phone/with-bridges.ts';
import type { Phone } from '../../sync/phone.ts';
import type { Command } from './command.ts';

/** Lends the command's folder, or else every phone that is ready, along with the home's own folders. */
export async function withConnectedPhones<T>(
  command: Command,
  work: (phones: Phone[]) => Promise<T>,
): Promise<T> {
  const plugged = command.caller.folder === undefined ? await openPlugged() : [];
  try {
    const own =
      command.caller.folder === undefined
        ? plugged.map(command.service.session.home.choices.named)
        : [await command.phone()];
    const all = [...(await command.service.phones.openAll()), ...own];
    return await work([...new Map(all.map((phone) => [phone.info.id, phone])).values()]);
  } finally {
    await Promise.allSettled(plugged.map((phone) => phone.close()));
  }
}

function openPlugged(): Promise<Phone[]> {
  return withBridges(async (bridges) => {
    const ready = (await bridges.connections()).connections.filter(({ state }) => state === 'ready');
    const opened = await Promise.allSettled(ready.map((connection) => bridges.open(connection)));
    return opened.flatMap((each) => (each.status === 'fulfilled' ? each.value : []));
  });
}

/** What is plugged in, then the linked folders that are there. */
export async function phonesToSync({ service }: Command): Promise<PhonesToSync> {
  const { albums, choices } = service.session.home;
  const found: PhonesToSync = { ready: [], passedOver: [] };
  const { connections } = await withBridges((bridges) => bridges.connections());
  for (const { phoneId, name: model, address, state, heldBy } of connections) {
    const { name } = choices.info({ id: phoneId ?? address, name: model });
    if (state !== 'ready') found.passedOver.push({ name, why: state, heldBy });
    else if (phoneId && albums.linked(phoneId).length > 0)
      found.ready.push({ phoneId, name, serial: address });
    else found.passedOver.push({ name, why: 'unlinked' });
  }
  for (const { id, name, state, albums } of (await service.phones.identified()).phones) {
    const folder = dirOf(id);
    if (folder && state === 'ready' && albums.length > 0) found.ready.push({ phoneId: id, name, folder });
  }
  return found;
}
