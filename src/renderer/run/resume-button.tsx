import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../components/button.tsx';
import { useCommand } from '../lib/calls.ts';
import { replaceRoute } from '../lib/route.ts';

export function ResumeButton({ runId, size }: { runId: string; size?: 'large' }): ReactNode {
  const resume = useCommand('runs.resume', (id) => replaceRoute({ screen: 'run', runId: id }));
  return (
    <Button
      variant="primary"
      size={size}
      icon={Play}
      busy={resume.isPending}
      onClick={() => resume.mutate({ runId })}
    >
      Resume
    </Button>
  );
}
