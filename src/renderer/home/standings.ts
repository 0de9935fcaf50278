import {
  CircleHelp,
  Clock,
  ImageUp,
  Link2,
  type LucideIcon,
  Pause,
  RefreshCw,
  ShieldCheck,
  TriangleAlert,
} from 'lucide-react';
import type { Problem, ProblemKind } from '../../shared/status.ts';
import type { Tone } from '../components/states.tsx';

export type Standing = 'lost' | 'exposed' | 'unknown' | 'busy' | 'paused' | 'stale' | 'unlinked' | 'safe';

export const STANDINGS: Record<Standing, { label: string; tone: Tone; icon: LucideIcon }> = {
  lost: { label: 'Originals at risk', tone: 'danger', icon: TriangleAlert },
  exposed: { label: 'Not all backed up', tone: 'accent', icon: ImageUp },
  unknown: { label: 'Not fully checked', tone: 'warning', icon: CircleHelp },
  busy: { label: 'Checking…', tone: 'neutral', icon: RefreshCw },
  paused: { label: 'Paused', tone: 'warning', icon: Pause },
  stale: { label: 'Not checked lately', tone: 'warning', icon: Clock },
  unlinked: { label: 'No album linked', tone: 'accent', icon: Link2 },
  safe: { label: 'Backed up', tone: 'good', icon: ShieldCheck },
};

const BY_KIND: Partial<Record<ProblemKind, Standing>> = {
  'library-away': 'lost',
  damaged: 'lost',
  orphaned: 'lost',
  'archive-lost': 'lost',
  'archive-damaged': 'lost',
  'archive-away': 'unknown',
  'archive-changed': 'unknown',
  converted: 'unknown',
  unchecked: 'unknown',
  unconfirmed: 'unknown',
  stale: 'stale',
  'no-phone': 'unlinked',
};

/** How to show a list of problems, which comes worst first. */
export function standingOf([worst]: readonly Problem[]): Standing {
  return worst ? (BY_KIND[worst.kind] ?? 'exposed') : 'safe';
}
