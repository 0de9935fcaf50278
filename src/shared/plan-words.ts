import type { ActionKind } from './plan.ts';

export const ACTIONS: Record<ActionKind, { label: string; text: string }> = {
  upload: { label: 'Back up', text: 'Copied to your library and checked. The phone’s file is not touched.' },
  link: { label: 'Already in the library', text: 'Your library has these already, so nothing is copied.' },
  rename: { label: 'Follow a rename', text: 'Renamed or moved on the phone. Your library follows suit.' },
  markPreview: {
    label: 'Recognise previews',
    text: 'Previews of originals in your library. No file changes.',
  },
  markOrphaned: {
    label: 'Note missing originals',
    text: 'Previews whose originals are in the library’s trash or missing. No file changes.',
  },
  quarantine: {
    label: 'Hold for a decision',
    text: 'Listed in Quarantine until you decide. No file changes.',
  },
  replace: {
    label: 'Replace with the edit',
    text: 'Tick an edit to make it the current version; the old one goes to the trash.',
  },
  trash: {
    label: 'Move to the trash',
    text: 'Gone from the phone. You are asked only once: whatever you leave unticked stays in your library.',
  },
  offload: {
    label: 'Swap for previews',
    text: 'Each original leaves the phone only after your library’s copy has been read back and checked.',
  },
  restore: { label: 'Bring back originals', text: 'Each preview gives way to its original, byte for byte.' },
  download: {
    label: 'Copy from the library',
    text: 'In the library album, but not yet on this phone in this version.',
  },
};

/** Said before a link is put in `move` mode. */
export function restoredAgain(count: number): string {
  const originals = count === 1 ? '1 original' : `${count.toLocaleString('en')} originals`;
  return `${originals} that you brought back will be swapped for previews again, unless a keep rule holds.`;
}
