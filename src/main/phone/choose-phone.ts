import type { Phone } from '../sync/phone.ts';
import { type Identify, openFolderPhone } from './folder/folder-phone.ts';
import { withBridges } from './with-bridges.ts';

/** The folder, else the phone with that serial or address, else the only phone. The caller closes it. */
export function choosePhone(folder?: string, identify?: Identify, serial?: string): Promise<Phone> {
  return folder === undefined
    ? withBridges((bridges) => bridges.choose(serial))
    : openFolderPhone(folder, identify);
}
