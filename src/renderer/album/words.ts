import {
  Feather,
  HardDrive,
  type LucideIcon,
  Pencil,
  ShieldCheck,
  Smartphone,
  TriangleAlert,
} from 'lucide-react';
import type { Filter } from '../../shared/ipc/plans.ts';
import type { Difference, Entry } from '../../shared/plan.ts';
import type { Tone } from '../components/states.tsx';

export const FILTERS: Record<Filter, { label: string; empty: string }> = {
  all: { label: 'All', empty: 'This album is empty' },
  'phone-only': { label: 'Only on the phone', empty: 'Nothing is only on the phone' },
  both: { label: 'In both', empty: 'Nothing is in both places yet' },
  'library-only': { label: 'Only in the library', empty: 'Nothing is only in the library' },
  changed: { label: 'Changed', empty: 'Nothing has changed' },
};

interface FileBadge {
  label: string;
  text: string;
  tone: Tone;
  icon: LucideIcon;
}

const BADGES: Record<Difference | 'preview' | 'orphaned', FileBadge> = {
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
    text: 'The phone has only a preview, and its original is in the library’s trash or missing.',
    tone: 'danger',
    icon: TriangleAlert,
  },
};

/** The badge and explanation for a file's state. */
export function badgeOf({ difference, state }: Entry): FileBadge {
  if (state === 'orphaned' || (state === 'preview' && difference === 'both')) return BADGES[state];
  return BADGES[difference];
}
