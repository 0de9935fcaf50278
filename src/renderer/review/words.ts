import type { Scope } from '../../shared/ipc/plans.ts';

export const GOALS: Record<Scope['goal'], { title: string; empty: string; why: string }> = {
  sync: { title: 'Review changes', empty: 'Nothing to change', why: 'There is nothing to copy or update.' },
  offload: {
    title: 'Free up space',
    empty: 'Nothing to free',
    why: 'There is no original here that can be swapped for a preview.',
  },
  restore: {
    title: 'Bring back originals',
    empty: 'Nothing to bring back',
    why: 'There is no preview here with an original in your library.',
  },
  send: { title: 'Send to phone', empty: 'Nothing to send', why: 'The phone has these already.' },
};
