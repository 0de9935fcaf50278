import { hash } from 'node:crypto';
import { BadAnswer, badAnswer, malformed, RESPONSE } from './codes.ts';
import { parseIds, parseStorageInfo, type StorageInfo } from './datasets.ts';
import type { Session } from './session.ts';

export interface Volume {
  storage: number;
  /** `.` for the device's own storage, or a card's path. */
  top: string;
  free: number;
}

const MOST_STORAGES = 64;
/** The serial of a FAT or exFAT volume, after which Android names a card. */
const VOLUME_SERIAL = /(?<![\w-])[0-9A-F]{4}-[0-9A-F]{4}(?![\w-])/i;

/** The storages that are there now. The first is the device's own, unless it is removable. */
export async function volumesOf(session: Session): Promise<Volume[]> {
  const ids = parseIds(await session.call('getStorageIds')).sort((a, b) => a - b);
  if (ids.length > MOST_STORAGES) throw malformed(`it lists ${ids.length} storages`);
  const volumes: Volume[] = [];
  // The lower half of an id is zero for an empty slot.
  for (const [index, storage] of ids.filter((id) => id & 0xffff).entries()) {
    const info = await session.call('getStorageInfo', storage).then(parseStorageInfo).catch(badAnswer);
    if (info instanceof BadAnswer) {
      if (info.response === RESPONSE.storeNotAvailable) continue;
      throw info;
    }
    let top = index === 0 && !info.removable ? '.' : cardPath(info);
    // Two cards of one kind differ only in their slots.
    if (volumes.some((volume) => volume.top === top)) top = madeUpPath(`${top} ${storage}`);
    volumes.push({ storage, top, free: info.free });
  }
  return volumes;
}

/** The path that ADB gives the card, if the device tells its serial. Otherwise one that lasts as long as its label and size. */
function cardPath({ label, description, capacity }: StorageInfo): string {
  const serial = VOLUME_SERIAL.exec(`${label} ${description}`)?.[0];
  return serial ? `/storage/${serial.toUpperCase()}` : madeUpPath(`${label} ${capacity}`);
}

function madeUpPath(seed: string): string {
  const digits = hash('sha256', seed).toUpperCase();
  return `/storage/${digits.slice(0, 4)}-${digits.slice(4, 8)}`;
}
