import type { Phone } from '../../sync/phone.ts';
import type { Command } from './command.ts';

/** Lends the command's folder, or else every phone that adb has ready, along with the home's own folders. */
export async function withConnectedPhones<T>(
  command: Command,
  work: (phones: Phone[]) => Promise<T>,
): Promise<T> {
  const plugged = command.caller.folder === undefined ? await openPlugged() : [];
  try {
    const own = command.caller.folder === undefined ? plugged : [await command.phone()];
    const all = [...(await command.service.phones.openAll()), ...own];
    return await work([...new Map(all.map((phone) => [phone.info.id, phone])).values()]);
  } finally {
    await Promise.allSettled(plugged.map((phone) => phone.close()));
  }
}

async function openPlugged(): Promise<Phone[]> {
  const bridge = (await import('../../phone/adb/bridge.ts')).createBridge();
  try {
    const ready = (await bridge.connections()).connections.filter(({ state }) => state === 'ready');
    const opened = await Promise.allSettled(ready.map(({ address }) => bridge.open(address)));
    return opened.flatMap((each) => (each.status === 'fulfilled' ? each.value : []));
  } finally {
    await bridge.close();
  }
}
