import type { PhoneView } from './ipc/phones.ts';
import type { PhoneSafety } from './ipc/photos.ts';

/** After this long, what was seen on a phone says little about it. */
const STALE_AFTER = 7 * 86_400_000;

export interface PhoneReport {
  phone: PhoneView;
  safety: PhoneSafety;
  /** What is going on with a connected phone. */
  busy: 'checking' | 'syncing' | null;
  /** Why a connected phone could not be compared. */
  problem: string | null;
}

export const WORST_FIRST = ['lost', 'exposed', 'unknown', 'busy', 'stale', 'unlinked', 'safe'] as const;

export type Standing = (typeof WORST_FIRST)[number];

/** How safe one phone is. */
export function standingOf({ phone, safety, busy, problem }: PhoneReport): Standing {
  if (phone.albums.length === 0) return 'unlinked';
  if (safety.orphaned > 0) return 'lost';
  if (busy === 'syncing') return 'busy';
  if (safety.phoneOnly.count > 0) return 'exposed';
  if (busy) return 'busy';
  if (problem || safety.checkedAt === null || safety.unchecked.length > 0) return 'unknown';
  return Date.now() - safety.checkedAt > STALE_AFTER ? 'stale' : 'safe';
}
