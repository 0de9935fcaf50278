import { AlbumenError } from '../../shared/errors.ts';
import type { Phone } from '../sync/phone.ts';
import { notReady } from './failures.ts';
import { type Identify, openFolderPhone } from './folder/folder-phone.ts';

/** The folder, else the phone with that serial or address, else the only phone. The caller closes it. */
export async function choosePhone(folder?: string, identify?: Identify, serial?: string): Promise<Phone> {
  if (folder !== undefined) return openFolderPhone(folder, identify);
  // adbkit is slow to load, and a folder has no use for it.
  const { createBridge } = await import('./adb/bridge.ts');
  const bridge = createBridge();
  try {
    if (serial) return await bridge.open(serial);
    const { state, connections } = await bridge.connections();
    if (state !== 'ready') throw notReady(state);
    const ready = connections.filter((connection) => connection.state === 'ready');
    if (ready[0] && ready.length === 1) return await bridge.open(ready[0].address);
    const phones = ready.map(({ name, phoneId }) => `${phoneId} (${name})`);
    throw new AlbumenError(
      'misuse',
      `More than one phone is connected: ${phones.join(', ')}.`,
      'Set ANDROID_SERIAL to the serial of the one you mean, or unplug the others.',
    );
  } finally {
    await bridge.close();
  }
}
