import { basename } from 'node:path';
import type { PhoneInfo } from '../../../shared/phone.ts';

/** `volume` is given for every card but the first one seen at this path. */
export function folderInfo(dir: string, volume?: string): PhoneInfo {
  const name = basename(dir) || dir;
  return volume === undefined
    ? { id: `folder:${dir}`, name, kind: 'folder' }
    : {
        id: `volume:${volume}:${dir}`,
        name: `${name} (${volume.slice(0, 9).replace(/-$/, '')})`,
        kind: 'folder',
      };
}

/** The real path in a folder's id. Undefined for any other phone. */
export function dirOf(phoneId: string): string | undefined {
  return /^(?:folder|volume:[\w-]+):(.+)$/s.exec(phoneId)?.[1];
}
