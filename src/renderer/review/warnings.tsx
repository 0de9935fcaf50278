import type { ReactNode } from 'react';
import type { Warning } from '../../shared/plan.ts';
import { Button } from '../components/button.tsx';
import { Notice } from '../components/states.tsx';
import { useCommand } from '../lib/calls.ts';

interface WarningsProps {
  phoneId: string;
  warnings: Warning[];
  onConfirmed?(): void;
}

export function Warnings({ phoneId, warnings, onConfirmed }: WarningsProps): ReactNode {
  const confirm = useCommand('plans.confirmMissing', onConfirmed);
  return warnings.map(({ kind, message, album }) => {
    const actions = kind === 'mass-disappearance' && album !== undefined && (
      <Button size="small" busy={confirm.isPending} onClick={() => confirm.mutate({ phoneId, album })}>
        I removed them myself
      </Button>
    );
    return (
      <Notice
        key={`${album} ${message}`}
        tone={kind === 'no-ffmpeg' ? 'neutral' : 'warning'}
        actions={actions}
      >
        {message}
      </Notice>
    );
  });
}
