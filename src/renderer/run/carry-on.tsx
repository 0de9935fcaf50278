import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../components/button.tsx';
import { useCommand } from '../lib/calls.ts';
import { goInstead } from '../lib/route.ts';

export function CarryOnButton({ runId, size }: { runId: string; size?: 'large' }): ReactNode {
  const carryOn = useCommand('runs.carryOn', (id) => goInstead({ screen: 'run', runId: id }));
  return (
    <Button
      variant="primary"
      size={size}
      icon={Play}
      busy={carryOn.isPending}
      onClick={() => carryOn.mutate({ runId })}
    >
      Resume
    </Button>
  );
}
