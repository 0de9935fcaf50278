import {
  CircleHelp,
  Feather,
  HardDrive,
  type LucideIcon,
  Pencil,
  ShieldCheck,
  Smartphone,
  TriangleAlert,
} from 'lucide-react';
import type { Filter, Tile } from '../../shared/ipc/plans.ts';
import type { Difference } from '../../shared/plan.ts';
import type { Tone } from '../components/states.tsx';

export const FILTERS: Record<Filter, { label: string; empty: string }> = {
  all: { label: 'All', empty: 'This album is empty' },
  'phone-only': { label: 'Only on the phone', empty: 'Nothing is only on the phone' },
  both: { label: 'In both', empty: 'Nothing is in both places yet' },
  'library-only': { label: 'Only in the library', empty: 'Nothing is only in the library' },
  previews: { label: 'Previews', empty: 'Nothing has been swapped for a preview' },
  changed: { label: 'Changed', empty: 'Nothing has changed' },
};

interface FileBadge {
  label: string;
  text: string;
  tone: Tone;
  icon: LucideIcon;
}

const BADGES: Record<Difference | 'preview' | 'orphaned' | 'unchecked' | 'lost', FileBadge> = {
  'phone-only': {
    label: 'Not backed up',
    text: 'This is only on the phone.',
    tone: 'accent',
    icon: Smartphone,
  },
  both: {
    label: 'Backed up',
    text: 'The original is on the phone and in your library.',
    tone: 'good',
    icon: ShieldCheck,
  },
  'library-only': {
    label: 'In library',
    text: 'This is in your library, but not on this phone.',
    tone: 'neutral',
    icon: HardDrive,
  },
  changed: {
    label: 'Changed',
    text: 'The phone’s file differs from your library’s.',
    tone: 'warning',
    icon: Pencil,
  },
  preview: {
    label: 'Preview',
    text: 'The phone has a small preview. The original is in your library.',
    tone: 'neutral',
    icon: Feather,
  },
  orphaned: {
    label: 'No original',
    text: 'The phone has only a preview, and its original is in the library’s trash, damaged or missing.',
    tone: 'danger',
    icon: TriangleAlert,
  },
  unchecked: {
    label: 'Not checked',
    text: 'The stored original could not be checked just now.',
    tone: 'warning',
    icon: CircleHelp,
  },
  lost: {
    label: 'Damaged',
    text: 'The stored original is damaged or missing.',
    tone: 'danger',
    icon: TriangleAlert,
  },
};

/** For an original that the library has only catalogued. */
const IN_ARCHIVE: Partial<Record<keyof typeof BADGES, Partial<FileBadge>>> = {
  both: { text: 'The original is on the phone and in your archive.' },
  'library-only': { label: 'In archive', text: 'This is in your archive, but not on this phone.' },
  preview: { text: 'The phone has a small preview. The original is in your archive.' },
};

/** The badge and explanation for a file's state. */
export function badgeOf({ difference, state, stored }: Tile): FileBadge {
  if (stored === 'lost' && state === 'preview') return BADGES.orphaned;
  if (stored === 'lost' || stored === 'unchecked') return BADGES[stored];
  const key = state === 'orphaned' || (state === 'preview' && difference === 'both') ? state : difference;
  return { ...BADGES[key], ...(stored === 'archive' && IN_ARCHIVE[key]) };
}
