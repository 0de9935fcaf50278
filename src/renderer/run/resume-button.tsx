import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../components/button.tsx';
import { useCommand } from '../lib/calls.ts';
import { go, useRoute } from '../lib/route.ts';

export function ResumeButton({ runId, size }: { runId: string; size?: 'large' }): ReactNode {
  const { screen } = useRoute();
  const resume = useCommand('runs.resume', (id) => screen !== 'run' && go({ screen: 'run', runId: id }));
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
