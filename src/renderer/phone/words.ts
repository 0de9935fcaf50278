import { about } from '../../shared/about.ts';
import type { PhoneView } from '../../shared/ipc/phones.ts';
import { EVERYTHING, type Mode } from '../../shared/phone.ts';
import { nameOf } from '../lib/format.ts';

const STATES: Record<PhoneView['state'], string> = {
  ready: 'Connected',
  unplugged: 'Not connected',
  'no-adb': 'Not connected',
  'no-phone': 'Not connected',
  'debugging-needed': 'Not connected',
  'charging-only': 'Only charging',
  held: 'In use by another program',
  'debugging-off': 'USB debugging is off',
  unauthorised: 'Tap Allow on the phone',
  'no-permissions': 'No permission',
  connecting: 'Connecting…',
  offline: 'Not answering',
  locked: 'Locked',
  unsupported: 'Not supported',
};

export function phoneStateText({ kind, state }: PhoneView): string {
  if (kind === 'folder') return state === 'ready' ? 'Folder' : 'Folder not found';
  return kind === 'mtp' && state === 'ready' ? 'Connected for backup' : STATES[state];
}

/** The top folder takes the phone's name. */
export function albumName(phone: PhoneView, path: string): string {
  if (path === EVERYTHING) return about(phone.id, 'the whole phone');
  return path === '.' ? phone.name : nameOf(path);
}

export const MODES: Record<Mode, { label: string; text: string }> = {
  backup: {
    label: 'Back up',
    text: 'Copy new photos and videos to your library. The files stay as they are.',
  },
  move: {
    label: 'Back up and free space',
    text: 'Back up, then swap older originals for small previews. You can bring them back any time.',
  },
  mirror: {
    label: 'Mirror',
    text: 'Back up, and also copy the library album’s other photos here. Good for a new or second phone.',
  },
};

export function wholeOf({ kind }: PhoneView): string {
  return kind === 'folder' ? 'Whole folder' : 'Whole phone';
}
